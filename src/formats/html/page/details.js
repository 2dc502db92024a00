// What the tooltip and the status line say about a box.
import { byId, make, swatch } from './dom.js';
import { percent, relativeChange, splitPackage } from './format.js';
import { KINDS } from './kinds.js';

/**
 * @typedef {import('./model.js').Model} Model
 * @typedef {import('./boxes.js').Box} Box
 */

/**
 * @param {string} name
 * @param {boolean} isText and so has no package
 */
export function nameElement(name, isText) {
  const [prefix, rest] = isText ? ['', name] : splitPackage(name);
  return make('span', 'name', make('span', 'dim', prefix), rest);
}

/**
 * @param {Model} model
 * @param {Box} box
 * @param {Box} zoom
 */
function figuresOf(model, box, zoom) {
  const amount = model.amount();
  const hasSelf = box.label && !model.boxes().upward;
  if (model.data.diff) {
    /** @type {(before: number, after: number) => string} */
    const change = (before, after) =>
      `${amount(before)} → ${amount(after)} (${relativeChange(before, after)})`;
    const figures = [`Total ${change(box.before, box.after)}`];
    if (hasSelf && box.selfBefore + box.selfAfter) {
      figures.push(`Self ${change(box.selfBefore, box.selfAfter)}`);
    }
    if (box.label)
      figures.push(model.verdictOn(box) ? 'Beyond noise' : 'Not shown to be beyond noise');
    return figures;
  }
  /** @param {number} weight */
  const share = (weight) => `${amount(weight)} (${percent(weight, model.tree().after)})`;
  const figures = [`Total ${share(box.after)}`];
  if (hasSelf) figures.push(`Self ${share(box.selfAfter)}`);
  if (zoom.label && box.depth > zoom.depth)
    figures.push(`${percent(box.after, zoom.after)} of the zoom`);
  return figures;
}

/**
 * @param {Model} model
 * @param {Box} box
 * @param {Box} zoom
 */
export function describeBox(model, box, zoom) {
  const figures = figuresOf(model, box, zoom).map((text) => make('span', 'figure', text));
  const kinds = KINDS.flatMap(({ colour }, kind) => {
    if (!box.kinds[kind] || model.data.diff) return [];
    const name = model.kindName(kind);
    const share = percent(box.kinds[kind], box.after);
    return make('span', 'kind', swatch(colour), share === '100%' ? name : `${name} ${share}`);
  });
  const title = nameElement(model.tree().names[box.label], model.isText(box.kind));
  // The spaces are for screen readers and for copying.
  return [title, ...figures, ...kinds].flatMap((part) => [part, ' ']);
}

/**
 * @param {Model} model
 * @param {Box} box
 * @param {Box} zoom
 * @param {MouseEvent} pointer
 */
export function showTooltip(model, box, zoom, pointer) {
  showTooltipWith(pointer, describeBox(model, box, zoom));
}

/**
 * @param {MouseEvent} pointer
 * @param {(Node | string)[]} parts
 */
export function showTooltipWith({ clientX, clientY }, parts) {
  const tooltip = byId('tooltip');
  tooltip.replaceChildren(...parts);
  tooltip.hidden = false;
  const { offsetWidth, offsetHeight } = tooltip;
  const x = Math.min(clientX + 14, window.innerWidth - offsetWidth - 8);
  const fitsBelow = clientY + offsetHeight + 24 < window.innerHeight;
  const y = fitsBelow ? clientY + 18 : clientY - offsetHeight - 10;
  tooltip.style.transform = `translate(${Math.max(x, 0)}px, ${Math.max(y, 0)}px)`;
}

export function hideTooltip() {
  byId('tooltip').hidden = true;
}
