// A diff's verdicts, in which each changed method is a link.
import { byId, make } from './dom.js';

/**
 * @param {import('./data.js').Diff | undefined} diff
 * @param {(name: string) => void} open
 */
export function showSummary(diff, open) {
  const changed = new Set(diff?.changed);
  const lines = (diff?.summary ?? []).map((line) => {
    const name = line.slice(line.lastIndexOf('  ') + 2);
    if (!changed.has(name)) return [line];
    const button = make('button', 'link', name);
    button.onclick = () => open(name);
    return [line.slice(0, -name.length), button];
  });
  byId('summary').append(...lines.flatMap((parts, i) => (i ? ['\n', ...parts] : parts)));
  byId('summary').hidden = !lines.length;
}
