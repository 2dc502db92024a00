// The strip of activity over time, and choosing a span in it by pointer or keys.
import { dayText, showAxis, spanTexts } from './axis.js';
import { barsOf, paintBars } from './bars.js';
import { hideTooltip, showTooltipWith } from './details.js';
import { byId, make, swatch } from './dom.js';
import { asBytes, asTime, counted, percent } from './format.js';
import { eventTitle } from './ledger.js';
import { sumOver } from './timeline.js';

/**
 * @typedef {import('./timeline.js').Span} Span
 * @typedef {import('./timeline.js').Timeline} Timeline
 */

const LEAST_DRAG_PX = 4;

/**
 * Where a key takes the span; undefined if the key is not for that.
 * @param {KeyboardEvent} event
 * @param {Span | null} span
 * @param {number} count of buckets
 * @returns {Span | undefined}
 */
function spanAfterKey({ key, shiftKey }, span, count) {
  const direction = { ArrowLeft: -1, ArrowRight: 1, Home: -count, End: count }[key];
  if (!direction) return undefined;
  if (!span) {
    const tenth = Math.ceil(count / 10);
    return key === 'ArrowRight' || key === 'Home' ? [0, tenth] : [count - tenth, count];
  }
  const [from, to] = span;
  const step = direction * Math.ceil((to - from) / 4);
  if (shiftKey) return [from, Math.min(Math.max(to + step, from + 1), count)];
  const shift = Math.min(Math.max(step, -from), count - to);
  return [from + shift, to + shift];
}

export class Strip {
  /**
   * @param {import('./model.js').Model} model
   * @param {Timeline} timeline
   * @param {(span: Span | null) => void} choose
   */
  constructor(model, timeline, choose) {
    this.model = model;
    this.timeline = timeline;
    /** @param {Span | null} span */
    this.choose = (span) => choose(span && span[1] - span[0] < timeline.count ? span : null);
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('bars'));
    /** @type {number | null} where a drag began, on the screen */
    this.anchor = null;

    const strip = byId('strip');
    new ResizeObserver(() => this.draw()).observe(strip);
    strip.onpointerdown = (event) => {
      if (event.button) return;
      this.anchor = event.clientX;
      strip.setPointerCapture(event.pointerId);
      hideTooltip();
    };
    // A large graph takes too long to follow the pointer, so it waits for the release.
    strip.onpointermove = (event) => {
      if (this.anchor === null) this.describeBar(event);
      else this.showSpan(this.draggedTo(event.clientX) ?? model.choices.span);
    };
    strip.onpointerup = (event) => {
      if (this.anchor !== null) this.choose(this.draggedTo(event.clientX));
    };
    strip.onlostpointercapture = () => {
      this.anchor = null;
      this.showSpan(model.choices.span);
    };
    strip.onpointerleave = hideTooltip;
    strip.onkeydown = (event) => {
      const span = spanAfterKey(event, model.choices.span, timeline.count);
      if (!span || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation();
      this.choose(span);
    };
  }

  /**
   * The place in buckets, with a fraction.
   * @param {number} x on the screen
   */
  placeAt(x) {
    const { left, width } = this.canvas.getBoundingClientRect();
    return this.timeline.placeOf(((x - left) / width) * this.timeline.duration);
  }

  /**
   * Null for a click.
   * @param {number} x on the screen
   * @returns {Span | null}
   */
  draggedTo(x) {
    if (this.anchor === null || Math.abs(x - this.anchor) < LEAST_DRAG_PX) return null;
    const [left, right] = [this.placeAt(this.anchor), this.placeAt(x)].sort((a, b) => a - b);
    if (Math.round(left) < Math.round(right)) return [Math.round(left), Math.round(right)];
    const bucket = Math.min(Math.floor((left + right) / 2), this.timeline.count - 1);
    return [bucket, bucket + 1];
  }

  bars() {
    return barsOf(this.timeline, this.canvas.clientWidth, this.model.shortestBar());
  }

  /** @param {number} rate weight in a nanosecond */
  rateText(rate) {
    const { unit, thing } = this.model.info();
    if (unit === 'bytes') return `${asBytes(rate * 1e9)}/s`;
    if (unit === 'count') return `${counted(Number((rate * 1e9).toPrecision(3)), thing)}/s`;
    const rounded = Number(rate.toPrecision(3));
    return `${rounded} ${this.model.isOnCores() ? 'core' : 'thread'}${rounded === 1 ? '' : 's'}`;
  }

  /** @param {Span} span */
  pausesIn(span) {
    const [count, time] = [this.timeline.pauses, this.timeline.paused].map((v) => sumOver(v, span));
    if (!count && !time) return [];
    const pauses = count ? counted(count, 'GC pause') : 'Part of a GC pause';
    return [swatch('pause'), `${pauses}, ${asTime(time)}`];
  }

  /** @param {PointerEvent} event */
  describeBar(event) {
    const { model, timeline } = this;
    const bars = this.bars();
    const place = this.placeAt(event.clientX);
    const bar = bars.find(([, to]) => place < to) ?? bars[bars.length - 1];
    const { chosen, matched } = model.activity();
    const weight = sumOver(chosen, bar);
    const { offsets, clock } = spanTexts(timeline, bar);
    const figures = [
      [`${model.amount()(weight)} (${this.rateText(weight / timeline.lengthOf(bar))})`],
      matched ? [swatch('match'), `${percent(sumOver(matched, bar), weight)} matched`] : [],
      this.pausesIn(bar),
    ];
    showTooltipWith(event, [
      make('span', 'name', `${offsets} `, make('span', 'dim', clock)),
      ...figures.map((parts) => make('span', 'figure', ...parts)),
    ]);
  }

  /** @param {Span | null} span */
  showSpan(span) {
    const { model, timeline } = this;
    /** @type {Span} */
    const whole = [0, timeline.count];
    const shown = span ?? whole;
    const { offsets, clock } = spanTexts(timeline, shown);
    const { chosen } = model.activity();
    const weight = sumOver(chosen, shown);
    const title = eventTitle(model.data, model.choices.event);
    const share = `${model.amount()(weight)} (${percent(weight, sumOver(chosen, whole))})`;
    byId('unspan').hidden = !span;
    byId('unspan').textContent = `✕ ${offsets}`;
    byId('span').textContent = span ? `${title}: ${share}` : 'Drag to narrow to a span of time';
    byId('clock').textContent = `${clock}, ${dayText(timeline)}`;
    byId('pauses').replaceChildren(...this.pausesIn(shown));

    const [left, right] = shown.map((bucket) => (100 * timeline.edge(bucket)) / timeline.duration);
    const frame = byId('chosen-span');
    frame.hidden = !span;
    frame.style.left = `${left}%`;
    frame.style.width = `${right - left}%`;
  }

  draw() {
    if (!this.canvas.clientWidth) return;
    const { all, chosen, matched } = this.model.activity();
    const layers = [
      { colour: 'thread', weights: all },
      { colour: matched ? 'unmatched' : 'activity', weights: chosen },
    ];
    if (matched) layers.push({ colour: 'match', weights: matched });
    byId('peak').textContent =
      `Peak ${this.rateText(paintBars(this.canvas, this.timeline, this.bars(), layers))}`;
    showAxis(this.timeline, this.canvas.clientWidth);
    this.showSpan(this.model.choices.span);
  }
}
