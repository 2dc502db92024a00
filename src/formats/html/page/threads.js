// The thread filter: every thread, a pool of them, or one.
import { byId, make } from './dom.js';
import { counted, percent } from './format.js';
import { threadText } from './tree.js';

/** @typedef {{text: string, threads: number[], weight: number}} ThreadChoice */

/**
 * Threads whose names differ only in their last number.
 * @param {import('./data.js').Thread[]} threads
 * @param {Float64Array} weights
 * @param {number | null} jvm the one that is shown, if not all are
 * @returns {ThreadChoice[]}
 */
function poolsOf(threads, weights, jvm) {
  /** @type {Map<string, number[]>} */
  const pools = new Map();
  threads.forEach((thread, index) => {
    if (jvm !== null && thread.jvm !== jvm) return;
    // The 2 of `C2` is part of a name.
    const name = threadText(thread, false).replace(/(?<![A-Z\d])\d+(?=\D*$)/, '*');
    if (!pools.get(name)?.push(index)) pools.set(name, [index]);
  });
  return [...pools]
    .filter(([, members]) => members.length > 1)
    .map(([name, members]) => ({
      text: `${name} (${counted(members.length, 'thread')})`,
      threads: members,
      weight: members.reduce((sum, thread) => sum + weights[thread], 0),
    }));
}

/**
 * Lists the threads by their share of the chosen event, span, JVM and label.
 * @param {import('./model.js').Model} model
 * @param {(only: number[] | null) => void} choose
 */
export function showThreads(model, choose) {
  const { threads } = model.data.profiles[0];
  const [inJvm, hasTag] = [model.jvmFilter(), model.tagFilter()];
  const weights = new Float64Array(threads.length);
  for (const sample of model.samples()[0]) {
    if (inJvm(sample) && hasTag(sample)) weights[sample.thread] += sample.weight;
  }
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const singles = threads.map((thread, index) => ({
    text: threadText(thread, true),
    threads: [index],
    weight: weights[index],
  }));

  const select = /** @type {HTMLSelectElement} */ (byId('thread'));
  const chosen = String(model.choices.only ?? '');
  select.replaceChildren(new Option('All threads', ''));
  for (const [label, entries] of Object.entries({
    Pools: poolsOf(threads, weights, model.choices.jvm),
    Threads: singles,
  })) {
    const group = make('optgroup', '');
    group.label = label;
    for (const entry of entries.sort((a, b) => b.weight - a.weight)) {
      const value = String(entry.threads);
      if (!entry.weight && value !== chosen) continue;
      group.append(new Option(`${entry.text} · ${percent(entry.weight, total)}`, value));
    }
    if (group.firstChild) select.append(group);
  }
  select.value = chosen;
  select.onchange = () => choose(select.value ? select.value.split(',').map(Number) : null);
}
