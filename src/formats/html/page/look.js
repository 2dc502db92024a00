// What the colours mean: a box's look, and the legend that explains it.
import { byId, make, swatch } from './dom.js';
import { percent } from './format.js';
import { isTier, JAVA_KIND, KINDS } from './kinds.js';

/**
 * @typedef {import('./model.js').Model} Model
 * @typedef {import('./boxes.js').Box} Box
 */

/**
 * @param {number} before
 * @param {number} after
 */
function paleColour(before, after) {
  if (Math.abs(after - before) <= before / 10) return 'same';
  return after > before ? 'maybe-more' : 'maybe-less';
}

/**
 * @param {Model} model
 * @param {import('./methods.js').Weights & {label: number}} place a box, or a method
 */
function diffColour(model, place) {
  const verdict = model.verdictOn(place);
  if (verdict) return verdict > 0 ? 'more' : 'less';
  return paleColour(place.before, place.after);
}

/**
 * A row shows its self weight too, so it is within a tenth only if both are.
 * @param {Model} model
 * @param {import('./methods.js').Method} method
 */
export function rowColour(model, method) {
  const colour = diffColour(model, method);
  return colour === 'same' ? paleColour(method.selfBefore, method.selfAfter) : colour;
}

/**
 * @param {Model} model
 * @param {Box} box
 * @param {Box} zoom
 * @returns {import('./paint.js').Look}
 */
export function lookOf(model, box, zoom) {
  const { labels } = model.search();
  const isText = model.isText(box.kind);
  if (labels?.[box.label]) return { colour: 'match', opacity: 1, isText };
  // Neighbours of one kind differ a little in shade, the same for a method wherever it is.
  const shade = 1 - 0.05 * (Math.imul(box.label, 0x9e3779b1) >>> 30);
  const look = model.data.diff
    ? { colour: diffColour(model, box), opacity: 1, isText }
    : { colour: KINDS[box.kind].colour, opacity: shade, isText };
  return labels || box.depth < zoom.depth ? { ...look, opacity: 0.4, faded: true } : look;
}

/** @param {Model} model */
export function showLegend(model) {
  if (model.data.diff) {
    const entries = [
      ['more', 'More, beyond noise'],
      ['less', 'Less, beyond noise'],
      ['maybe-more', 'Perhaps more'],
      ['maybe-less', 'Perhaps less'],
      ['same', 'Within a tenth'],
    ];
    byId('legend').replaceChildren(
      ...entries.map(([key, text]) => make('li', '', swatch(key), text)),
    );
    return;
  }
  const { after } = model.tree();
  // Any of that may have run in any tier.
  const unknown = model.kinds().get(JAVA_KIND);
  const items = [...model.kinds()].map(([kind, self]) => {
    const item = make('li', '', swatch(KINDS[kind].colour), model.kindName(kind));
    const share = (unknown && isTier(kind) ? '≥ ' : '') + percent(self, after);
    if (self) item.append(' ', make('span', 'dim', share));
    item.title = `${share} of what is shown ends in a frame of this kind`;
    return item;
  });
  byId('legend').replaceChildren(...items);
}
