// The traced methods, and a histogram of one's calls. A range of it narrows the other views, by the
// labels that slow_calls.cc gives to the samples within slow calls.
import { byId, make } from './dom.js';
import { asTime, grouped, splitPackage } from './format.js';

/**
 * @typedef {import('./labels.js').Tag} Tag
 *
 * @typedef {object} Traced
 * @property {string} name with its signature
 * @property {number} count
 * @property {number} thrown
 * @property {number} total
 * @property {number} self
 * @property {number[]} percentiles p50, p90, p99, p99.9 and the maximum
 * @property {[number, number][]} bars n, and how many calls took from 2^n to 2^(n+1) nanoseconds
 */

const CALL_KEY = '[call] ';
const CALL_COLUMNS = ['Calls', 'Threw', 'Total', 'Self', 'p50', 'p90', 'p99', 'p99.9', 'Max'];

/** @param {string} key */
export function isCallKey(key) {
  return key.startsWith(CALL_KEY);
}

/** @param {Traced} method */
export function callKeyOf({ name }) {
  return CALL_KEY + name;
}

/**
 * The first bar and the last.
 * @param {Tag} tag
 */
export function rangeOf({ value }) {
  const [from, to = from] = String(value).split('-').map(Number);
  return [from, to];
}

/** @param {Tag} tag */
export function callText(tag) {
  const [from, to] = rangeOf(tag);
  const method = splitPackage(tag.key.slice(CALL_KEY.length).split('(')[0])[1];
  return `Calls of ${method} from ${asTime(2 ** from)} to ${asTime(2 ** (to + 1))}`;
}

export class CallsView {
  /**
   * @param {import('./model.js').Model} model
   * @param {(changes: Partial<import('./model.js').Choices>) => void} choose
   */
  constructor(model, choose) {
    this.model = model;
    this.choose = choose;
    this.methods = model.data.profiles[0].calls;
    /** @type {Traced | undefined} */
    this.shown = undefined;
  }

  update() {
    const { tag } = this.model.choices;
    this.shown ??= this.methods.find((method) => callKeyOf(method) === tag?.key) ?? this.methods[0];
    if (!byId('traced').firstChild) this.fillTable();
    byId('traced')
      .querySelectorAll('button')
      .forEach((button, i) =>
        button.setAttribute('aria-pressed', String(this.methods[i] === this.shown)),
      );
    const focused = byId('latency').querySelector('button:focus')?.id;
    byId('latency').replaceChildren(
      ...(this.shown.bars.length ? this.histogramOf(this.shown) : []),
    );
    if (focused) document.getElementById(focused)?.focus();
  }

  fillTable() {
    const rows = this.methods.map((method) => {
      const times = [method.total, method.self].map(asTime);
      const percentiles = method.percentiles.map((time) =>
        method.bars.length ? asTime(time) : '',
      );
      const figures = [grouped(method.count), grouped(method.thrown), ...times, ...percentiles];
      const button = make('button', '', method.name);
      button.onclick = () => {
        this.shown = method;
        this.update();
      };
      return make(
        'tr',
        '',
        ...figures.map((text) => make('td', '', text)),
        make('td', 'method', button),
      );
    });
    const headings = CALL_COLUMNS.map((text) => make('th', '', text));
    byId('traced').append(
      make('thead', '', make('tr', '', ...headings, make('th', 'method', 'Method'))),
      make('tbody', '', ...rows),
    );
  }

  /** @param {Traced} method */
  histogramOf(method) {
    const key = callKeyOf(method);
    const { tag } = this.model.choices;
    const [from, to] = tag?.key === key ? rangeOf(tag) : [NaN, NaN];
    const sampled = new Set(this.model.data.profiles[0].labelSets.map((labels) => labels.get(key)));
    const counts = new Map(method.bars);
    const most = Math.max(...counts.values());
    const bars = make('div', '');
    bars.id = 'doublings';
    for (let n = method.bars[0][0]; n <= method.bars[method.bars.length - 1][0]; n++) {
      const count = counts.get(n) ?? 0;
      const bar = make('i', '');
      // Rare slow calls are the point, and would vanish on an even scale.
      bar.style.height = `${(110 * Math.log1p(count)) / Math.log1p(most)}px`;
      const button = make(
        'button',
        '',
        count ? grouped(count) : '',
        bar,
        make('span', 'dim', asTime(2 ** n)),
      );
      button.id = `doubling-${n}`;
      button.disabled = !sampled.has(String(n));
      button.setAttribute('aria-pressed', String(n >= from && n <= to));
      button.onclick = ({ shiftKey }) => {
        const range = shiftKey && from <= to ? [Math.min(from, n), Math.max(to, n)] : [n, n];
        this.choose({ tag: from === n && to === n ? null : { key, value: range.join('-') } });
      };
      bars.append(button);
    }
    const show = make('button', '', 'Show their samples');
    show.id = 'show-calls';
    show.onclick = () => this.choose({ tab: 'flame' });
    const hint =
      'Choose a bar, or several with Shift, to see what those calls did. Grey calls were too short to be kept. Heights are logarithmic.';
    return [
      make('p', 'strong', method.name),
      bars,
      tag?.key === key ? make('p', '', `${callText(tag)} `, show) : make('p', 'dim', hint),
    ];
  }
}
