// Self and total by method, and which parts of a diff deserve a strong colour.
import { CLASS_KIND } from './kinds.js';

/**
 * @typedef {object} Weights outside a diff, only `after` and `selfAfter` count
 * @property {number} after
 * @property {number} before
 * @property {number} selfAfter
 * @property {number} selfBefore
 *
 * @typedef {Weights & {label: number, name: string, kind: number, heaviest: number}} Method
 */

/**
 * By label. A recursive method's total counts each sample once.
 * @param {import('./tree.js').Tree} tree
 * @returns {Method[]}
 */
export function sumMethods(tree) {
  const { parent, firstChild, nextSibling, label, self, total } = tree;
  const methods = tree.names.map((name, i) => ({
    label: i,
    name,
    kind: 0,
    heaviest: 0,
    after: 0,
    before: 0,
    selfAfter: 0,
    selfBefore: 0,
  }));
  const open = new Int32Array(methods.length);
  for (let node = firstChild[0]; node;) {
    const method = methods[label[node]];
    const outer = open[label[node]]++ ? 0 : total[node];
    if (node < tree.firstBefore) {
      method.after += outer;
      method.selfAfter += self[node];
    } else {
      method.before += outer;
      method.selfBefore += self[node];
    }
    if (outer > method.heaviest) {
      method.heaviest = outer;
      method.kind = tree.kind[node];
    }
    let next = firstChild[node];
    for (; !next && node; node = parent[node]) {
      open[label[node]]--;
      next = nextSibling[node];
    }
    node = next;
  }
  return methods;
}

/**
 * The subjects, such as classes, or else the methods, with their subjects' weight as their own. A
 * sample is charged as user_code.cc has it: to its innermost frame that is most surely the user's.
 * @param {import('./tree.js').Tree} tree
 * @param {Method[]} methods
 * @param {boolean} subjects
 * @param {string} ownership by frame; empty to charge the innermost frame of any kind
 */
export function tableRows(tree, methods, subjects, ownership) {
  if (tree.firstBefore < tree.size) return methods;
  if (subjects) return methods.filter(({ kind }) => kind === CLASS_KIND);
  const { parent, label, kind, self } = tree;
  const ranks = new Uint8Array(methods.length);
  for (let frame = 0; frame < ownership.length; frame++)
    ranks[tree.frameLabels[frame]] = Number(ownership[frame]);
  const rows = methods.map((method) => ({ ...method, selfAfter: 0 }));
  const sites = new Int32Array(tree.size);
  for (let node = 1; node < tree.size; node++) {
    const outer = sites[parent[node]];
    const answers = kind[node] !== CLASS_KIND && ranks[label[node]] >= ranks[label[outer]];
    sites[node] = answers ? node : outer;
    rows[label[sites[node]]].selfAfter += self[node];
  }
  return rows.filter((row) => row.kind !== CLASS_KIND);
}

/**
 * From -1, gone, to 1, new.
 * @param {number} before
 * @param {number} after
 */
function growth(before, after) {
  return (after - before) / (Math.max(before, after) || 1);
}

/**
 * Whether one place where a changed method runs has a part in that change: 1 if it grew with the
 * method, -1 if it shrank with it, else 0. The verdict is on the method as a whole, so a place that
 * moved far less, or the other way, may well be noise.
 * @param {Method} method
 * @param {Weights} place
 * @param {boolean} hasSelf whether the place knows its self weight
 */
export function partInChange(method, place, hasSelf) {
  const bySelf =
    hasSelf &&
    Math.abs(method.selfAfter - method.selfBefore) > Math.abs(method.after - method.before);
  const [overall, here] = [method, place].map((weights) =>
    bySelf ? growth(weights.selfBefore, weights.selfAfter) : growth(weights.before, weights.after),
  );
  return overall && here / overall >= 1 / 3 ? Math.sign(overall) : 0;
}
