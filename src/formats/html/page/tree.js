// The chosen samples as a call tree in typed arrays, which is what keeps millions of frames quick.
import { LABEL_KIND, THREAD_KIND } from './kinds.js';
import { tagText } from './labels.js';

/**
 * @typedef {import('./data.js').Profile} Profile
 * @typedef {import('./data.js').Sample} Sample
 * @typedef {import('./data.js').View & {groupKey: string | null}} View
 */

/**
 * @param {import('./data.js').Thread} thread
 * @param {boolean} withId
 */
export function threadText({ name, tid }, withId) {
  return (name || 'unnamed thread') + (withId && tid ? ` tid=${tid}` : '');
}

/**
 * The samples that share their roots: the same thread or label, as far as the view groups by them.
 * @param {Profile} profile
 * @param {Sample[]} samples
 * @param {View} view
 */
function groupSamples({ labelSets, threads }, samples, view) {
  const { groupKey } = view;
  const values = labelSets.map((labels) => groupKey !== null && labels.get(groupKey));
  const numbers = new Map(values.map((value, set) => [value, set]));
  const firstIds = values.map((value) => (numbers.get(value) ?? 0) * threads.length);
  /** @type {Map<number, Sample[]>} */
  const groups = new Map();
  for (const sample of samples) {
    const id = firstIds[sample.labelSet] + (view.threads ? sample.thread : 0);
    if (!groups.get(id)?.push(sample)) groups.set(id, [sample]);
  }
  return [...groups.values()];
}

/**
 * At least as many nodes as the groups will take.
 * @param {Profile} profile
 * @param {Sample[][]} groups
 */
function countNodes({ callers }, groups) {
  const seenIn = new Int32Array(callers.length);
  let count = 2 * groups.length;
  groups.forEach((samples, group) => {
    for (let { stack } of samples) {
      if (!stack) count += 2;
      for (; stack && seenIn[stack] !== group + 1; stack = callers[stack]) {
        seenIn[stack] = group + 1;
        count++;
      }
    }
  });
  return count;
}

/**
 * Node 0 is the root, and a node comes after its parent. Siblings may share a label, as when they
 * differ only by line: boxes.js merges those that it draws. In a diff, before has nodes of its own.
 */
export class Tree {
  /**
   * @param {import('./data.js').Data} data
   * @param {View} view
   * @param {Sample[][]} chosen by profile
   */
  constructor({ profiles, diff }, view, chosen) {
    const groups = profiles.map((profile, i) => groupSamples(profile, chosen[i], view));
    const room = profiles.reduce((sum, profile, i) => sum + countNodes(profile, groups[i]), 1);

    /** @type {View} */
    this.view = view;
    /** By label. The root's is not in `labels`, so a frame named `all` has another. */
    this.names = ['all'];
    /** @type {(string | undefined)[]} by label: a frame's name without its line or signature */
    this.plainNames = [];
    /** @type {Map<string, number>} */
    this.labels = new Map();
    this.size = 1;
    this.parent = new Int32Array(room);
    this.firstChild = new Int32Array(room);
    this.nextSibling = new Int32Array(room);
    this.label = new Int32Array(room);
    this.kind = new Uint8Array(room);
    this.self = new Float64Array(room);
    this.total = new Float64Array(room);

    /** By frame of the first profile. */
    this.frameLabels = this.addProfile(profiles[0], groups[0], 1);
    /** Nodes from here on are before's. */
    this.firstBefore = this.size;
    if (diff) this.addProfile(profiles[1], groups[1], diff.scale);

    this.after = 0;
    this.before = 0;
    const { parent, self, total } = this;
    for (let node = this.size - 1; node > 0; node--) {
      total[node] += self[node];
      if (parent[node]) total[parent[node]] += total[node];
      else if (node < this.firstBefore) this.after += total[node];
      else this.before += total[node];
    }
  }

  /** @param {string} name */
  intern(name) {
    let label = this.labels.get(name);
    if (label === undefined) this.labels.set(name, (label = this.names.push(name) - 1));
    return label;
  }

  /**
   * @param {number} parent
   * @param {number} label
   * @param {number} kind
   */
  addNode(parent, label, kind) {
    const node = this.size++;
    this.parent[node] = parent;
    this.label[node] = label;
    this.kind[node] = kind;
    this.nextSibling[node] = this.firstChild[parent];
    this.firstChild[parent] = node;
    return node;
  }

  /**
   * What stands above a sample's frames, outermost first. One without frames shows as its thread.
   * @param {Profile} profile
   * @param {Sample} sample
   */
  rootsOf({ labelSets, threads }, { labelSet, thread, stack }) {
    const { groupKey: key, threads: byThread } = this.view;
    const roots = [];
    if (key !== null) {
      const name = `[${tagText({ key, value: labelSets[labelSet].get(key) })}]`;
      roots.push({ name, kind: LABEL_KIND });
    }
    if (byThread || !stack) {
      roots.push({ name: `[${threadText(threads[thread], byThread)}]`, kind: THREAD_KIND });
    }
    return roots;
  }

  /**
   * Returns the innermost, or node 0 if there is none.
   * @param {Profile} profile
   * @param {Sample} sample
   */
  addRoots(profile, sample) {
    return this.rootsOf(profile, sample).reduce(
      (parent, { name, kind }) => this.addNode(parent, this.intern(name), kind),
      0,
    );
  }

  /**
   * @param {Profile} profile
   * @param {Sample[][]} groups
   * @param {number} scale
   * @returns {Int32Array} the label of each of its frames
   */
  addProfile(profile, groups, scale) {
    const { frames, functions, signatures, callers, leaves } = profile;
    const { view } = this;
    const kinds = Uint8Array.from(frames, (frame) => frame.kind);
    const labels = Int32Array.from(frames, ({ func, line }) => {
      const signature = view.signatures ? signatures[func] : '';
      const label = this.intern(
        functions[func] + signature + (view.lines && line ? `:${line}` : ''),
      );
      this.plainNames[label] = functions[func];
      return label;
    });
    const nodeOf = new Int32Array(callers.length);
    /** @type {number[]} */
    const missing = [];
    for (const samples of groups) {
      // Nodes below this belong to earlier groups.
      const first = this.size;
      const framed = samples.find(({ stack }) => stack);
      const root = framed ? this.addRoots(profile, framed) : 0;
      for (const sample of samples) {
        let { stack } = sample;
        let count = 0;
        for (; stack && nodeOf[stack] < first; stack = callers[stack]) missing[count++] = stack;
        let node = stack ? nodeOf[stack] : root;
        while (count) {
          stack = missing[--count];
          node = nodeOf[stack] = this.addNode(node, labels[leaves[stack]], kinds[leaves[stack]]);
        }
        this.self[sample.stack ? node : this.addRoots(profile, sample)] += sample.weight * scale;
      }
    }
    return labels;
  }

  /**
   * The nodes with one of these labels that are not inside another: recursion counts once.
   * @param {Uint8Array} wanted by label
   */
  outermost(wanted) {
    const { parent, label, size } = this;
    const inside = new Uint8Array(size);
    const nodes = [];
    for (let node = 1; node < size; node++) {
      inside[node] = inside[parent[node]] | wanted[label[node]];
      if (inside[node] && !inside[parent[node]]) nodes.push(node);
    }
    return nodes;
  }
}
