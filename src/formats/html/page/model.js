// What the reader has chosen, and what follows from it. Each result is kept until its inputs change.
import { Boxes } from './boxes.js';
import { accountOf, eventsOf } from './data.js';
import { amountOf } from './format.js';
import { KINDS } from './kinds.js';
import { partInChange, sumMethods } from './methods.js';
import { searchTree } from './search.js';
import { Tree } from './tree.js';

/**
 * @typedef {object} Choices
 * @property {number} event
 * @property {string} tab `flame`, `callers`, `methods` or `ledger`
 * @property {number[] | null} only the threads to show; null for all
 * @property {boolean} threads
 * @property {boolean} lines
 * @property {boolean} signatures
 * @property {string | null} focus the method that the graphs start from
 * @property {string} query
 * @property {boolean} regex
 * @property {string} widths `after`, `before` or `both`
 */

export class Model {
  /** @param {import('./data.js').Data} data */
  constructor(data) {
    this.data = data;
    this.events = eventsOf(data);
    this.changed = new Set(data.diff?.changed);
    /** @type {Choices} */
    this.choices = {
      ...data.view,
      event: this.events[0],
      tab: 'flame',
      only: null,
      focus: null,
      query: '',
      regex: false,
      // So that a diff opens on both what appeared and what vanished.
      widths: 'both',
    };
    /** @type {Map<string, {inputs: unknown[], result: unknown}>} */
    this.kept = new Map();
    /** @param {{after: number, before: number}} weights */
    this.weightOf = ({ after, before }) =>
      (this.choices.widths === 'before' ? 0 : after) +
      (this.choices.widths === 'after' ? 0 : before);
  }

  /**
   * @template Result
   * @param {string} name
   * @param {unknown[]} inputs
   * @param {() => Result} compute
   */
  keep(name, inputs, compute) {
    let entry = this.kept.get(name);
    if (!entry?.inputs.every((input, i) => input === inputs[i])) {
      this.kept.set(name, (entry = { inputs, result: compute() }));
    }
    return /** @type {Result} */ (entry.result);
  }

  amount() {
    return amountOf(this.data, this.choices.event);
  }

  /** @param {number} kind */
  kindName(kind) {
    // A collapsed file gives its plain frames no kind, and need not come from a JVM at all.
    const unmarked = !kind && accountOf(this.data.profiles[0], this.choices.event)?.bare;
    return unmarked ? 'Unmarked' : KINDS[kind].name;
  }

  tree() {
    const { event, only, threads, lines, signatures } = this.choices;
    return this.keep('tree', [event, only, threads, lines, signatures], () => {
      const shown = only && new Set(only);
      return new Tree(
        this.data,
        { threads, lines, signatures },
        (sample) => sample.event === event && (!shown || shown.has(sample.thread)),
      );
    });
  }

  boxes() {
    const tree = this.tree();
    const { tab, focus } = this.choices;
    const upward = tab === 'callers';
    const label = focus === null ? 0 : (tree.labels.get(focus) ?? 0);
    return this.keep(`boxes ${upward}`, [tree, label], () => new Boxes(tree, upward, label));
  }

  methods() {
    const tree = this.tree();
    return this.keep('methods', [tree], () => sumMethods(tree));
  }

  /** The self weight of each kind of frame that occurs. */
  kinds() {
    const tree = this.tree();
    return this.keep('kinds', [tree], () => {
      const weights = new Float64Array(KINDS.length);
      const occurs = new Uint8Array(KINDS.length);
      for (let node = 1; node < tree.size; node++) {
        weights[tree.kind[node]] += tree.self[node];
        occurs[tree.kind[node]] = 1;
      }
      return new Map([...weights.entries()].filter(([kind]) => occurs[kind]));
    });
  }

  search() {
    const tree = this.tree();
    const { query, regex } = this.choices;
    return this.keep('search', [tree, query, regex], () => searchTree(tree, query, regex));
  }

  /**
   * 1 if it grew beyond noise, -1 if it shrank so, else 0.
   * @param {import('./methods.js').Weights & {label: number}} place a box, or a method
   */
  verdictOn(place) {
    if (!place.label || !this.changed.has(this.tree().names[place.label])) return 0;
    return partInChange(this.methods()[place.label], place, this.choices.tab !== 'callers');
  }
}
