// The JVMs that were recorded: their names, their facts, and the filter by one of them.
import { byId, make } from './dom.js';
import { counted, percent } from './format.js';

/**
 * @typedef {import('./data.js').Profile} Profile
 * @typedef {import('./model.js').Model} Model
 */

/**
 * The numbers of the JVMs to offer. The first stands for the threads whose JVM is not known.
 * @param {Profile} profile
 */
export function jvmsOf({ jvms, threads }) {
  return [...jvms.keys()].filter((jvm) => jvm || threads.some((thread) => !thread.jvm));
}

/**
 * Says in the header what the page shows.
 * @param {Model} model
 */
export function showJvmName({ data, choices }) {
  const { jvms } = data.profiles[0];
  const shown = choices.jvm === null ? jvms.slice(1) : [jvms[choices.jvm]];
  const button = byId('jvm-name');
  button.textContent = shown.length === 1 ? shown[0].name : counted(shown.length, 'JVM');
  button.hidden = !shown.length;
}

/**
 * Lists the JVMs by their share of the chosen event, span and label.
 * @param {Model} model
 * @param {(jvm: number | null) => void} choose
 */
export function showJvms(model, choose) {
  const { jvms, threads } = model.data.profiles[0];
  const hasTag = model.tagFilter();
  const weights = new Float64Array(jvms.length);
  for (const sample of model.samples()[0]) {
    if (hasTag(sample)) weights[threads[sample.thread].jvm] += sample.weight;
  }
  const total = weights.reduce((sum, weight) => sum + weight, 0);

  const select = /** @type {HTMLSelectElement} */ (byId('jvm'));
  select.replaceChildren(new Option('All JVMs', ''));
  for (const jvm of [...model.jvms].sort((a, b) => weights[b] - weights[a])) {
    select.append(new Option(`${jvms[jvm].name} · ${percent(weights[jvm], total)}`, String(jvm)));
  }
  select.value = String(model.choices.jvm ?? '');
  select.onchange = () => choose(select.value ? Number(select.value) : null);
}

/**
 * A table of each JVM's facts.
 * @param {Profile} profile
 */
export function describeJvms({ jvms }) {
  /** @param {[string, string]} detail */
  const row = ([heading, text]) =>
    make('tr', '', make('td', 'dim', heading), make('td', 'words', text));
  return jvms.slice(1).map(({ details }) => make('table', 'jvm', ...details.map(row)));
}
