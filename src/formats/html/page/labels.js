// The program's labels: the filter by one key and value, and the choice of a key to group by.
import { isCallKey } from './calls.js';
import { byId, make } from './dom.js';
import { percent } from './format.js';

/**
 * @typedef {import('./model.js').Model} Model
 * @typedef {{key: string, value: string | undefined}} Tag without a value, the lack of the key
 */

/** @param {Tag} tag */
export function tagText({ key, value }) {
  return value === undefined ? `no ${key}` : `${key}=${value}`;
}

/**
 * The keys that some sample has, in order.
 * @param {import('./data.js').Profile} profile
 */
export function keysOf({ samples, labelSets }) {
  const used = new Set(samples.map(({ labelSet }) => labelSet));
  const keys = new Set([...used].flatMap((set) => [...labelSets[set].keys()]));
  return [...keys].filter((key) => !isCallKey(key)).sort();
}

/**
 * @param {Model} model
 * @param {(groupKey: string | null) => void} choose
 */
export function showGroupings({ keys }, choose) {
  const select = /** @type {HTMLSelectElement} */ (byId('group'));
  select.append(new Option('No grouping'));
  for (const key of keys) select.append(new Option(`By ${key}`));
  select.onchange = () => choose(keys[select.selectedIndex - 1] ?? null);
}

/**
 * Lists each key's values by their share of the chosen event, span and threads.
 * @param {Model} model
 * @param {(tag: Tag | null) => void} choose
 */
export function showTags(model, choose) {
  const { labelSets } = model.data.profiles[0];
  const chosen = model.choices.tag;
  const inThreads = model.threadFilter();
  const weights = new Float64Array(labelSets.length);
  for (const sample of model.samples()[0]) {
    if (inThreads(sample)) weights[sample.labelSet] += sample.weight;
  }
  const total = weights.reduce((sum, weight) => sum + weight, 0);

  const select = /** @type {HTMLSelectElement} */ (byId('tag'));
  select.replaceChildren(new Option('All labels'));
  /** @type {(Tag | null)[]} by option */
  const tags = [null];
  for (const key of model.keys) {
    const values = new Map(chosen?.key === key ? [[chosen.value, 0]] : []);
    labelSets.forEach((labels, set) => {
      const value = labels.get(key);
      if (weights[set]) values.set(value, (values.get(value) ?? 0) + weights[set]);
    });
    const group = make('optgroup', '');
    group.label = key;
    for (const [value, weight] of [...values].sort((a, b) => b[1] - a[1])) {
      tags.push({ key, value });
      group.append(new Option(`${tagText({ key, value })} · ${percent(weight, total)}`));
    }
    if (group.firstChild) select.append(group);
  }
  const index = tags.findIndex((tag) => tag?.key === chosen?.key && tag?.value === chosen?.value);
  select.selectedIndex = Math.max(index, 0);
  select.onchange = () => choose(tags[select.selectedIndex]);
}
