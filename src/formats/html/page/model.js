// What the reader has chosen, and what follows from it. Each result is kept until its inputs change.
import { Boxes } from './boxes.js';
import { isCallKey, rangeOf } from './calls.js';
import { accountOf, eventsOf } from './data.js';
import { amountOf } from './format.js';
import { CLASS_KIND, isTier, JAVA_KIND, KINDS, MARKER_KIND } from './kinds.js';
import { jvmsOf } from './jvms.js';
import { keysOf } from './labels.js';
import { partInChange, sumMethods, tableRows } from './methods.js';
import { sampleMatcher, searchTree } from './search.js';
import { Tree } from './tree.js';

/**
 * @typedef {(sample: import('./data.js').Sample) => boolean} Filter
 *
 * @typedef {object} Choices
 * @property {number} event
 * @property {string} tab `findings`, `flame`, `callers`, `methods`, `calls` or `ledger`
 * @property {number | null} jvm the JVM to show; null for all
 * @property {number[] | null} only the threads to show; null for all
 * @property {import('./timeline.js').Span | null} span the time to show; null for all
 * @property {import('./labels.js').Tag | null} tag the label to show; null for all
 * @property {string | null} groupKey the key of the label to group by
 * @property {boolean} threads
 * @property {boolean} lines
 * @property {boolean} signatures
 * @property {boolean} own whether the table charges the libraries' time to the user's methods
 * @property {boolean} subjects whether the table is of classes, peers or the like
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
    this.keys = data.diff ? [] : keysOf(data.profiles[0]);
    this.jvms = data.diff ? [] : jvmsOf(data.profiles[0]);
    this.changed = new Set(data.diff?.changed);
    // A diff's verdicts are on whole methods in all threads, so it offers nothing finer.
    const { threads, frames, signatures, calls } = data.profiles[0];
    this.offered = {
      threads: !data.diff && threads.some(({ name, tid }) => name || tid),
      lines: !data.diff && frames.some(({ line }) => line),
      signatures: !data.diff && signatures.some(Boolean),
      own: Boolean(data.ownership),
      calls: !data.diff && calls.length > 0,
    };
    const hasFindings = this.offered.own && data.explanation?.findings.length;
    /** @type {Choices} */
    this.choices = {
      threads: data.view.threads && this.offered.threads,
      lines: data.view.lines && this.offered.lines,
      signatures: data.view.signatures && this.offered.signatures,
      event: this.events[0],
      own: this.offered.own,
      subjects: false,
      tab: data.isReversed ? 'callers' : hasFindings ? 'findings' : 'flame',
      jvm: null,
      only: null,
      span: null,
      tag: null,
      groupKey: null,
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

  /** The chosen event's row. */
  info() {
    return this.data.events[this.choices.event];
  }

  /**
   * Whether frames of this kind are any text, which has no package or class to leave out.
   * @param {number} kind
   */
  isText(kind) {
    return kind === CLASS_KIND && this.info().hasText;
  }

  /** Whether the chosen event's samples are ticks of the time that threads ran. */
  isOnCores() {
    return this.info().isPeriodic && !this.info().isElapsed;
  }

  amount() {
    const { data, choices } = this;
    return amountOf(data, choices.event, data.profiles[0], data.diff?.operations);
  }

  /** @param {number} kind */
  kindName(kind) {
    const account = accountOf(this.data.profiles[0], this.choices.event);
    const { subject, legend } = this.info();
    if (kind === CLASS_KIND && subject && !account?.unknown)
      return legend || subject[0].toUpperCase() + subject.slice(1);
    // A collapsed file gives its plain frames no kind, and need not come from a JVM at all.
    if (kind === JAVA_KIND && account?.bare) return 'Unmarked';
    if (kind === MARKER_KIND && account?.bare) return 'In brackets';
    if (kind === JAVA_KIND && [...this.kinds().keys()].some(isTier)) return 'Java, tier unknown';
    return KINDS[kind].name;
  }

  /** The least length of a bar of the strip. Fewer CPU samples would show chance as peaks. */
  shortestBar() {
    const account = accountOf(this.data.profiles[0], this.choices.event);
    return this.isOnCores() ? 10 * (account?.longestInterval ?? 0) : 0;
  }

  hasTimes() {
    return this.data.profiles[0].timeline !== null && !this.info().isGauge;
  }

  /** The span of time in force. */
  span() {
    return this.hasTimes() ? this.choices.span : null;
  }

  /** Whether a span, a JVM, a thread or a label leaves samples out. */
  isNarrowed() {
    const { jvm, only, tag } = this.choices;
    return Boolean(this.span() || jvm !== null || only || tag);
  }

  /** Each profile's samples of the chosen event, weighed in the chosen span. */
  samples() {
    const { event } = this.choices;
    const span = this.span();
    return this.keep('samples', [event, span], () =>
      this.data.profiles.map(({ samples, timeline }) =>
        (span && timeline ? timeline.narrow(samples, span) : samples).filter(
          (sample) => sample.event === event && sample.weight > 0,
        ),
      ),
    );
  }

  /** @returns {Filter} */
  jvmFilter() {
    const { jvm } = this.choices;
    const { threads } = this.data.profiles[0];
    return ({ thread }) => jvm === null || threads[thread].jvm === jvm;
  }

  /** @returns {Filter} by the chosen threads and JVM */
  threadFilter() {
    const inJvm = this.jvmFilter();
    const shown = this.choices.only && new Set(this.choices.only);
    return (sample) => inJvm(sample) && (!shown || shown.has(sample.thread));
  }

  /** @returns {Filter} */
  tagFilter() {
    const { tag } = this.choices;
    const { labelSets } = this.data.profiles[0];
    if (tag && isCallKey(tag.key)) {
      const [from, to] = rangeOf(tag);
      const doublings = labelSets.map((labels) => Number(labels.get(tag.key)));
      return ({ labelSet }) => doublings[labelSet] >= from && doublings[labelSet] <= to;
    }
    return ({ labelSet }) => !tag || labelSets[labelSet].get(tag.key) === tag.value;
  }

  /** @returns {Filter} */
  filter() {
    const [inThreads, hasTag] = [this.threadFilter(), this.tagFilter()];
    return (sample) => inThreads(sample) && hasTag(sample);
  }

  tree() {
    const { jvm, only, tag, groupKey, threads, lines, signatures } = this.choices;
    const samples = this.samples();
    const inputs = [samples, jvm, only, tag, groupKey, threads, lines, signatures];
    return this.keep('tree', inputs, () => {
      const chosen = samples.map((ofProfile) => ofProfile.filter(this.filter()));
      return new Tree(this.data, { groupKey, threads, lines, signatures }, chosen);
    });
  }

  /** By bucket of time: the event's weight, that of the chosen threads and label, and of matches. */
  activity() {
    const { event, jvm, only, tag } = this.choices;
    const [profile] = this.data.profiles;
    const timeline = /** @type {import('./timeline.js').Timeline} */ (profile.timeline);
    /** @param {Filter} counts */
    const sum = (counts) =>
      timeline.activity(profile.samples, (s) => s.event === event && counts(s));
    const all = this.keep('all activity', [event], () => sum(() => true));
    const chosen = this.keep('chosen activity', [event, jvm, only, tag], () =>
      jvm !== null || only || tag ? sum(this.filter()) : all,
    );
    const matched = this.keep('matched activity', [this.search()], () => {
      const isChosen = this.filter();
      const matches = sampleMatcher(profile, this.tree(), this.search());
      return matches && sum((sample) => isChosen(sample) && matches(sample));
    });
    return { all, chosen, matched };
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

  /** What the table lists. */
  rows() {
    const tree = this.tree();
    const { own } = this.choices;
    const subjects = this.choices.subjects && this.hasSubjects();
    return this.keep('rows', [tree, own, subjects], () =>
      tableRows(tree, this.methods(), subjects, own ? (this.data.ownership ?? '') : ''),
    );
  }

  hasSubjects() {
    return !this.data.diff && this.kinds().has(CLASS_KIND);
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
