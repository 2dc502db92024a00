// Draws the rows that are in sight.
import { splitPackage } from './format.js';

/**
 * @typedef {object} Look
 * @property {string} colour a variable of the style sheet
 * @property {number} opacity
 * @property {boolean} isText whether the name has no package or class to leave out
 * @property {boolean} [faded] whether the name recedes too
 */

export const ROW_PX = 20;
const PADDING_PX = 4;

/**
 * The name, else without its package, else without its class too, else as much of that as fits.
 * @param {CanvasRenderingContext2D} context
 * @param {string} name
 * @param {boolean} isText
 * @param {number} room
 */
function fitName(context, name, isText, room) {
  // No character is narrower than two pixels, and measuring a huge name is slow.
  const most = Math.ceil(room / 2);
  /** @param {string} text */
  const widthOf = (text) => context.measureText(text.slice(0, most)).width;
  if (widthOf(name) <= room) return name.slice(0, most);
  const inPackage = isText ? name : splitPackage(name)[1];
  if (widthOf(inPackage) <= room) return inPackage.slice(0, most);
  const inClass = isText ? name : inPackage.replace(/^[\w$]+(?:\.|::)(?=[\w$]{3})/, '');
  const short = inClass.slice(0, most);
  const width = widthOf(short);
  if (width <= room) return short;
  let length = Math.floor((short.length * room) / width);
  while (length > 2 && widthOf(`${short.slice(0, length)}…`) > room) length--;
  return length > 2 ? `${short.slice(0, length)}…` : '';
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import('./layout.js').Layout} layout
 * @param {{top: number, width: number, height: number}} sight
 * @param {(box: import('./boxes.js').Box) => Look} lookOf
 */
export function paint(canvas, layout, { top, width, height }, lookOf) {
  const ratio = window.devicePixelRatio;
  canvas.width = Math.round(width * ratio);
  canvas.height = Math.round(height * ratio);
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const style = getComputedStyle(canvas);
  context.scale(ratio, ratio);
  context.font = `12px ${style.fontFamily}`;
  context.textBaseline = 'middle';

  /** @type {Map<string, string>} */
  const colours = new Map();
  /** @type {(colour: string, opacity: number) => void} */
  const use = (colour, opacity) => {
    if (!colours.has(colour)) colours.set(colour, style.getPropertyValue(`--${colour}`));
    context.fillStyle = colours.get(colour) ?? '';
    context.globalAlpha = opacity;
  };
  /** @param {number} px */
  const snap = (px) => Math.round(px * ratio) / ratio;
  /** @type {(span: {x: number, width: number}, y: number) => void} */
  const fill = (span, y) => {
    const gap = span.width > 3 ? 1 : 0;
    context.fillRect(snap(span.x), y, snap(span.x + span.width - gap) - snap(span.x), ROW_PX - 1);
  };

  for (let depth = Math.floor(top / ROW_PX); depth * ROW_PX < top + height; depth++) {
    const y = snap(depth * ROW_PX - top);
    // Left blank, narrow callees would read as their caller's own time.
    use('sliver', 1);
    for (const sliver of layout.slivers[depth] ?? []) fill(sliver, y);
    for (const box of layout.rows[depth] ?? []) {
      const look = lookOf(box);
      use(look.colour, look.opacity);
      fill(box, y);
      if (box.width < 30) continue;
      use('text', look.faded ? 0.65 : 1);
      const full = layout.boxes.tree.names[box.label];
      const name = fitName(context, full, look.isText, box.width - 2 * PADDING_PX);
      context.fillText(name, snap(box.x) + PADDING_PX, y + ROW_PX / 2);
    }
  }
}
