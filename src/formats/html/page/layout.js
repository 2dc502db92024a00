// Where each box goes, at one zoom and width.

/** @typedef {import('./boxes.js').Box} Box */

const NARROWEST_PX = 1;
// About a tenth of a second's work. Past it, rows are laid out as they scroll into sight.
const BOXES_AT_ONCE = 40_000;
const NODES_AT_ONCE = 2_000_000;

export class Layout {
  /**
   * @param {import('./boxes.js').Boxes} boxes
   * @param {Box} zoom fills the width, as its ancestors do
   * @param {(box: Box) => number} weightOf
   * @param {number} width
   * @param {number} [leastShare] of the width, below which a box is not drawn
   */
  constructor(boxes, zoom, weightOf, width, leastShare = 0) {
    this.narrowest = Math.max(NARROWEST_PX, leastShare * width);
    this.boxes = boxes;
    this.weightOf = weightOf;
    this.scale = width / (weightOf(zoom) || 1);
    /** By depth, from left to right. Every box in it is open. */
    this.rows = zoom.path().map((box) => {
      boxes.open(box);
      box.x = 0;
      box.width = width;
      return [box];
    });
    /** @type {{x: number, width: number}[][]} by depth: runs of boxes too narrow to draw */
    this.slivers = [];
    this.complete = false;
  }

  /**
   * Lays out at least that many rows if there are as many, and more while it is cheap.
   * @param {number} count
   */
  extend(count) {
    if (this.rows.length >= count) return;
    const enoughWork = this.boxes.work + NODES_AT_ONCE;
    let placed = 0;
    while (!this.complete) {
      const tired = placed > BOXES_AT_ONCE || this.boxes.work > enoughWork;
      if (tired && this.rows.length >= count) return;
      placed += this.addRow();
    }
  }

  addRow() {
    const row = [];
    const slivers = [];
    for (const parent of this.rows[this.rows.length - 1]) {
      let { x } = parent;
      let narrow = 0;
      for (const box of this.boxes.open(parent)) {
        const width = this.weightOf(box) * this.scale;
        if (width < this.narrowest) {
          narrow += width;
          continue;
        }
        this.boxes.open(box);
        box.x = x;
        box.width = width;
        x += width;
        row.push(box);
      }
      if (narrow) slivers.push({ x, width: narrow });
    }
    this.slivers[this.rows.length] = slivers;
    if (row.length) this.rows.push(row);
    else this.complete = true;
    return row.length;
  }

  /** @param {Box} box */
  shows(box) {
    return this.rows[box.depth]?.includes(box) ?? false;
  }

  /**
   * @param {number} x
   * @param {number} depth
   */
  boxAt(x, depth) {
    return this.rows[depth]?.find((box) => x >= box.x && x < box.x + box.width);
  }
}
