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

    /** @type {Map<string, {names: string[], frames: string[]}[]>} the zoom and cursor of each graph */
    this.places = new Map();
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
    /** @param {import('./boxes.js').Boxes} of */
    const keyOf = ({ upward, tree, root }) => `${upward} ${tree.plainNames[root.label]}`;
    const { plainNames } = this.boxes.tree;
    const before = [this.zoom, this.cursor].map((box) => ({
      names: this.namesTo(box).slice(1),
      frames: box
        .path()
        .slice(1)
        .flatMap(({ label }) => plainNames[label] ?? []),
    }));
    this.places.set(keyOf(this.boxes), before);
    const { weightOf } = this.model;
    const [zoom = boxes.root, cursor = zoom] = (this.places.get(keyOf(boxes)) ?? []).map(
      ({ names, frames }) => {
        const box = boxes.follow(names, weightOf);
        return box.depth === names.length ? box : boxes.followFrames(frames, weightOf);
      },
    );
    const hasMoved = keyOf(boxes) !== keyOf(this.boxes) || zoom.depth !== this.zoom.depth;
    Object.assign(this, { boxes, zoom, cursor });
    this.arrange();
    if (hasMoved) this.showZoom();
  }

  /** How far down the view begins, so that the callees of a deep zoom fill it. */
  zoomTop() {
    const top = (this.zoom.depth - 2) * ROW_PX;
    return top > this.element.clientHeight / 4 ? top : 0;
  }

  showZoom() {
    this.element.scrollTop = this.zoomTop();
    this.draw();
  }

  /** Whether one of the search's matches is drawn in the rows that are in sight. */
  showsMatch() {
    const { labels } = this.model.search();
    const { scrollTop, clientHeight } = this.element;
    return this.layout.rows
      .slice(scrollTop / ROW_PX, (scrollTop + clientHeight) / ROW_PX)
      .some((row) => row.some((box) => labels?.[box.label]));
  }

  /** In a diff, scrolls to the widest frame that changed, if it is out of sight. */
  showChange() {
    const [widest] = this.layout.rows
      .flat()
      .filter((box) => this.model.verdictOn(box))
      .sort((a, b) => b.width - a.width);
    if (widest && (widest.depth + 2) * ROW_PX > this.element.clientHeight) this.moveTo(widest);
  }

  arrange() {
    if (this.element.hidden) return;
    byId('unzoom').hidden = !this.zoom.parent;
    this.layout = new Layout(
      this.boxes,
      this.zoom,
      this.model.weightOf,
      byId('extent').clientWidth,
      this.model.data.leastWidth,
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
    byId('extent').style.height =
      `${Math.max((layout.rows.length + 1) * ROW_PX, this.zoomTop() + height)}px`;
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
    this.showZoom();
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
