// What the colours mean: a box's look, and the legend that explains it.
import { byId, make, swatch } from './dom.js';
import { percent } from './format.js';
import { KINDS } from './kinds.js';
import { growth } from './methods.js';

/**
 * @typedef {import('./model.js').Model} Model
 * @typedef {import('./boxes.js').Box} Box
 */

/**
 * @param {Model} model
 * @param {Box} box
 * @returns {import('./paint.js').Look}
 */
function diffLook(model, box) {
  const verdict = model.verdictOn(box);
  if (verdict) return { colour: verdict > 0 ? 'more' : 'less', opacity: 1 };
  const change = growth(box.before, box.after);
  if (Math.abs(change) < 0.1) return { colour: 'same', opacity: 1 };
  return { colour: change > 0 ? 'maybe-more' : 'maybe-less', opacity: 1 };
}

/**
 * @param {Model} model
 * @param {Box} box
 * @param {Box} zoom
 * @returns {import('./paint.js').Look}
 */
export function lookOf(model, box, zoom) {
  const { labels } = model.search();
  if (labels?.[box.label]) return { colour: 'match', opacity: 1 };
  // Neighbours of one kind differ a little in shade, the same for a method wherever it is.
  const shade = 1 - 0.05 * (Math.imul(box.label, 0x9e3779b1) >>> 30);
  const look = model.data.diff
    ? diffLook(model, box)
    : { colour: KINDS[box.kind].colour, opacity: shade };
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
  const items = [...model.kinds()].map(([kind, self]) => {
    const item = make('li', '', swatch(KINDS[kind].colour), model.kindName(kind));
    if (self) item.append(' ', make('span', 'dim', percent(self, after)));
    item.title = `${percent(self, after)} of the profile ends in a frame of this kind`;
    return item;
  });
  byId('legend').replaceChildren(...items);
}
