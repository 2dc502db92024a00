// The boxes of a graph. A box finds its children only when it is wide enough to be drawn, so the
// work grows with the screen and not with the profile.
import { KINDS, THREAD_KIND } from './kinds.js';

export class Box {
  /**
   * @param {number} label
   * @param {Box | null} parent
   */
  constructor(label, parent) {
    this.label = label;
    this.parent = parent;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    this.after = 0;
    this.before = 0;
    /** @type {number[]} pairs: a node that is merged here, and the node whose weight it carries */
    this.members = [];

    // Set by Boxes.open.
    /** @type {Box[] | null} heaviest first */
    this.children = null;
    this.selfAfter = 0;
    this.selfBefore = 0;
    /** @type {number[]} weight by kind */
    this.kinds = [];
    this.kind = THREAD_KIND;

    // Set by Layout, in pixels.
    this.x = 0;
    this.width = 0;
  }

  /** From the root to this box. */
  path() {
    const boxes = [];
    for (let box = /** @type {Box | null} */ (this); box; box = box.parent) boxes.push(box);
    return boxes.reverse();
  }
}

export class Boxes {
  /**
   * @param {import('./tree.js').Tree} tree
   * @param {boolean} upward whether a box's children are its callers
   * @param {number} focus the label of the method to start from, or 0 for all
   */
  constructor(tree, upward, focus) {
    this.tree = tree;
    this.upward = upward;
    this.weights = upward && !focus ? tree.self : tree.total;
    /** How many nodes have been merged so far. */
    this.work = 0;
    this.root = new Box(focus, null);
    if (focus) {
      const wanted = new Uint8Array(tree.names.length);
      wanted[focus] = 1;
      for (const node of tree.outermost(wanted)) this.add(this.root, node, node);
    } else {
      this.root.after = tree.after;
      this.root.before = tree.before;
    }
  }

  /**
   * @param {Box} box
   * @param {number} node
   * @param {number} origin
   */
  add(box, node, origin) {
    box.members.push(node, origin);
    if (node < this.tree.firstBefore) box.after += this.weights[origin];
    else box.before += this.weights[origin];
    this.work++;
  }

  /**
   * Completes the box and returns its children.
   * @param {Box} box
   */
  open(box) {
    if (box.children) return box.children;
    const { tree, upward } = this;
    /** @type {Map<number, Box>} */
    const children = new Map();
    /** @type {(node: number, origin: number) => void} */
    const merge = (node, origin) => {
      let child = children.get(tree.label[node]);
      if (!child) children.set(tree.label[node], (child = new Box(tree.label[node], box)));
      this.add(child, node, origin);
    };
    /** @param {number} caller */
    const mergeCallees = (caller) => {
      for (let node = tree.firstChild[caller]; node; node = tree.nextSibling[node])
        merge(node, node);
    };

    if (box.label) {
      this.weigh(box);
      for (let i = 0; i < box.members.length; i += 2) {
        const node = box.members[i];
        if (!upward) mergeCallees(node);
        else if (tree.parent[node]) merge(tree.parent[node], box.members[i + 1]);
      }
    } else if (upward) {
      for (let node = 1; node < tree.size; node++) if (tree.self[node]) merge(node, node);
    } else {
      mergeCallees(0);
    }
    box.members = [];
    box.children = [...children.values()].sort(
      (a, b) =>
        b.after + b.before - (a.after + a.before) ||
        (tree.names[a.label] < tree.names[b.label] ? -1 : 1),
    );
    return box.children;
  }

  /** @param {Box} box */
  weigh(box) {
    const { tree } = this;
    box.kinds = KINDS.map(() => 0);
    for (let i = 0; i < box.members.length; i += 2) {
      const node = box.members[i];
      box.kinds[tree.kind[node]] += this.weights[box.members[i + 1]];
      if (node < tree.firstBefore) box.selfAfter += tree.self[node];
      else box.selfBefore += tree.self[node];
    }
    box.kind = box.kinds.indexOf(Math.max(...box.kinds));
  }

  /**
   * The box farthest along a path of frames, whatever their lines and the threads or labels above.
   * @param {string[]} names plain ones, below the root
   * @param {(box: Box) => number} weightOf
   */
  followFrames(names, weightOf) {
    let best = { box: this.root, found: 0 };
    const pending = [best];
    for (let left = 20_000; left && best.found < names.length; left--) {
      const place = pending.pop();
      if (!place) break;
      if (place.found > best.found) best = place;
      for (const box of this.open(place.box).filter(weightOf).reverse()) {
        const name = this.tree.plainNames[box.label];
        if (name === undefined || name === names[place.found])
          pending.push({ box, found: place.found + Number(name !== undefined) });
      }
    }
    return best.box;
  }

  /**
   * The box as far along a path of names as this graph goes.
   * @param {string[]} names below the root
   * @param {(box: Box) => number} weightOf
   * @param {(name: string) => string} spell how `names` has each
   */
  follow(names, weightOf, spell = (name) => name) {
    let box = this.root;
    for (const name of names) {
      const child = this.open(box).find(({ label }) => spell(this.tree.names[label]) === name);
      if (!child || !weightOf(child)) break;
      box = child;
    }
    return box;
  }
}
