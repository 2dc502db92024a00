/**
 * @typedef {object} Matches
 * @property {Uint8Array | null} labels 1 for each that matches; null if there is no search
 * @property {RegExp} [pattern]
 * @property {string} invalid why the query cannot be used; empty if it can
 * @property {number} after the weight of the stacks that have a match
 * @property {number} before
 */

const PATIENCE_MS = 1000;

/**
 * `at java.base/java.util.HashMap.put(HashMap.java:618)` gives `java.util.HashMap.put`.
 * @param {string} text
 */
function methodIn(text) {
  const line =
    /^(?:at\s+)?(?:\S*\/)?([^\s/(]+)\((?:\w+\.\w+(?::\d+)?|Native Method|Unknown Source)\)/;
  return line.exec(text)?.[1] ?? text;
}

/**
 * Whether a repeated group holds a repeat or a choice. Such a pattern can take years on one name.
 * @param {string} source
 */
function canExplode(source) {
  const open = [false];
  for (const [token] of source.matchAll(/\\.|\[(?:\\.|[^\]])*\]|\(\??|\)[*+{]?|./g)) {
    if (token.startsWith('(')) open.push(false);
    const inner = token.startsWith(')') && open.pop();
    if (inner && token.length > 1) return true;
    if (inner || /^\)?[*+{|?]$/.test(token)) open[open.length - 1] = true;
  }
  return false;
}

/**
 * Case counts only if the query has a capital. In plain text `.` and `/` are alike, so that a name
 * copied from source code or a stack trace is found.
 * @param {string} query
 * @param {boolean} regex
 */
function patternOf(query, regex) {
  const flags = /\p{Lu}/u.test(regex ? query.replace(/\\./g, '') : query) ? '' : 'i';
  if (regex) {
    const pattern = new RegExp(query, flags);
    if (canExplode(query))
      throw new Error('A repeat inside a repeated group could freeze the page');
    return pattern;
  }
  return new RegExp(
    methodIn(query)
      .replace(/[\\^$*+?()[\]{}|]/g, '\\$&')
      .replace(/[./]/g, '[./]'),
    flags,
  );
}

/**
 * @param {import('./tree.js').Tree} tree
 * @param {string} query
 * @param {boolean} regex
 */
export function searchTree(tree, query, regex) {
  /** @type {Matches} */
  const matches = { labels: null, invalid: '', after: 0, before: 0 };
  if (!query.trim()) return matches;
  try {
    const pattern = (matches.pattern = patternOf(query.trim(), regex));
    const deadline = performance.now() + PATIENCE_MS;
    matches.labels = Uint8Array.from(tree.names, (name, label) => {
      if (regex && performance.now() > deadline) throw new Error('This pattern takes too long');
      return +(label > 0 && pattern.test(name));
    });
  } catch (error) {
    return { ...matches, invalid: String(error).slice(String(error).lastIndexOf(': ') + 2) };
  }
  for (const node of tree.outermost(matches.labels)) {
    matches[node < tree.firstBefore ? 'after' : 'before'] += tree.total[node];
  }
  return matches;
}

/**
 * Tells whether a sample has a match, be it in the tree or outside the tree's span of time.
 * @param {import('./data.js').Profile} profile
 * @param {import('./tree.js').Tree} tree
 * @param {Matches} matches
 * @returns {((sample: import('./data.js').Sample) => boolean) | null}
 */
export function sampleMatcher(profile, tree, { labels, pattern }) {
  if (!labels || !pattern) return null;
  const { callers, leaves } = profile;
  const found = new Uint8Array(callers.length);
  for (let stack = 1; stack < found.length; stack++) {
    found[stack] = found[callers[stack]] | labels[tree.frameLabels[leaves[stack]]];
  }
  return (sample) =>
    found[sample.stack] > 0 || tree.rootsOf(profile, sample).some(({ name }) => pattern.test(name));
}
