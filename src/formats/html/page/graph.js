// The flame graph on the screen: zoom, the cursor, scrolling and the pointer.
import { describeBox, hideTooltip, showTooltip } from './details.js';
import { byId } from './dom.js';
import { Layout } from './layout.js';
import { lookOf } from './look.js';
import { paint, ROW_PX } from './paint.js';

/** @typedef {import('./boxes.js').Box} Box */

export class Graph {
  /**
   * @param {import('./model.js').Model} model
   * @param {() => void} onZoom
   */
  constructor(model, onZoom) {
    this.model = model;
    this.onZoom = onZoom;
    this.element = byId('graph');
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('canvas'));
    this.boxes = model.boxes();
    this.zoom = this.boxes.root;
    this.cursor = this.boxes.root;
    this.layout = new Layout(this.boxes, this.zoom, model.weightOf, 0);

    this.element.onscroll = () => this.draw();
    new ResizeObserver(() => this.arrange()).observe(this.element);
    this.canvas.onmouseleave = hideTooltip;
    this.canvas.onmousemove = (event) => {
      const box = this.boxUnder(event);
      this.canvas.style.cursor = box ? 'pointer' : '';
      if (box) showTooltip(model, box, this.zoom, event);
      else hideTooltip();
    };
    this.canvas.onclick = (event) => {
      const box = this.boxUnder(event);
      if (box) this.zoomTo(box);
    };
  }

  /** @param {MouseEvent} event */
  boxUnder({ offsetX, offsetY }) {
    return this.layout.boxAt(offsetX, Math.floor((offsetY + this.element.scrollTop) / ROW_PX));
  }

  /**
   * The names from the root to the box.
   * @param {Box} box
   */
  namesTo(box) {
    return box.path().map(({ label }) => this.boxes.tree.names[label]);
  }

  /** Follows the model, and stays in the same place as far as that still exists. */
  update() {
    const boxes = this.model.boxes();
    const [zoom, cursor] = [this.zoom, this.cursor].map((box) => this.namesTo(box));
    const alike =
      boxes.upward === this.boxes.upward && zoom[0] === boxes.tree.names[boxes.root.label];
    this.boxes = boxes;
    this.zoom = boxes.follow(alike ? zoom.slice(1) : [], this.model.weightOf);
    this.cursor = boxes.follow(alike ? cursor.slice(1) : [], this.model.weightOf);
    if (!alike) this.element.scrollTop = 0;
    this.arrange();
  }

  arrange() {
    if (this.element.hidden) return;
    byId('unzoom').hidden = !this.zoom.parent;
    this.layout = new Layout(
      this.boxes,
      this.zoom,
      this.model.weightOf,
      byId('extent').clientWidth,
    );
    this.layout.extend(this.cursor.depth + 2);
    if (!this.layout.shows(this.cursor)) this.cursor = this.zoom;
    this.draw();
    this.showCursor();
  }

  draw() {
    const { element, layout } = this;
    if (element.hidden) return;
    hideTooltip();
    const height = element.clientHeight;
    layout.extend((element.scrollTop + 2 * height) / ROW_PX);
    byId('extent').style.height = `${Math.max((layout.rows.length + 1) * ROW_PX, height)}px`;
    const sight = { top: element.scrollTop, width: layout.rows[0][0].width, height };
    paint(this.canvas, layout, sight, (box) => lookOf(this.model, box, this.zoom));
  }

  showCursor() {
    const { x, width, depth, label } = this.cursor;
    const outline = byId('cursor');
    outline.hidden = !depth;
    outline.style.left = `${x}px`;
    outline.style.top = `${depth * ROW_PX}px`;
    outline.style.width = `${Math.max(width - 1, 2)}px`;
    outline.style.height = `${ROW_PX - 1}px`;
    byId('status').replaceChildren(...describeBox(this.model, this.cursor, this.zoom));
    for (const id of ['show-callers', 'show-callees', 'copy']) byId(id).hidden = !label;
  }

  /** @param {Box | null | undefined} box one that is laid out */
  moveTo(box) {
    if (!box) return;
    this.cursor = box;
    this.showCursor();
    const { scrollTop, clientHeight } = this.element;
    const [least, most] = [(box.depth + 3) * ROW_PX - clientHeight, (box.depth - 1) * ROW_PX];
    this.element.scrollTop = Math.min(Math.max(scrollTop, least), most);
  }

  /** @param {Box} box */
  zoomTo(box) {
    this.zoom = this.cursor = box;
    this.arrange();
    this.moveTo(box);
    this.onZoom();
  }

  /** @param {number} rows toward the root if negative, else along the widest children */
  moveDown(rows) {
    let box = this.cursor;
    for (; rows < 0 && box.parent; rows++) box = box.parent;
    const { weightOf } = this.model;
    for (; rows > 0; rows--) {
      this.layout.extend(box.depth + 2);
      const parent = box;
      const below = this.layout.rows[box.depth + 1]?.filter((child) => child.parent === parent);
      if (!below?.length) break;
      box = below.reduce((a, b) => (weightOf(b) > weightOf(a) ? b : a));
    }
    this.draw();
    this.moveTo(box);
  }

  /** @param {number} step */
  moveRight(step) {
    const row = this.layout.rows[this.cursor.depth];
    this.moveTo(row[row.indexOf(this.cursor) + step]);
  }

  /**
   * Moves through the matches that are drawn, widest first. False if there are none.
   * @param {number} step
   */
  moveToMatch(step) {
    const { labels } = this.model.search();
    const matches = this.layout.rows.flat().filter((box) => labels?.[box.label]);
    matches.sort((a, b) => b.width - a.width);
    const at = matches.indexOf(this.cursor);
    this.moveTo(matches.at(at < 0 ? Math.min(step, 0) : (at + step) % matches.length));
    return matches.length > 0;
  }
}
