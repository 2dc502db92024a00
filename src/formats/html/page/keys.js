// The keyboard: one table, which the list of keys shows too.
import { byId, inputById, make } from './dom.js';

/**
 * @typedef {import('./app.js').App} App
 *
 * @typedef {object} Binding
 * @property {string[]} keys as KeyboardEvent names them
 * @property {string} does
 * @property {(app: App, index: number) => unknown} act gets the index of the key
 * @property {boolean} [moves] the key is left to the browser in the ledger and the summary
 */

const KEY_NAMES = new Map([
  ['ArrowUp', '↑'],
  ['ArrowDown', '↓'],
  ['ArrowLeft', '←'],
  ['ArrowRight', '→'],
  ['Escape', 'Esc'],
]);

/**
 * @param {string[]} keys
 * @param {number} rows
 * @param {string} does
 * @returns {Binding}
 */
function verticalKeys(keys, rows, does) {
  /** @type {Binding['act']} */
  const act = (app, down) => (app.inGraph() ? app.graph : app.table).moveDown(down ? rows : -rows);
  return { keys, does, act, moves: true };
}

/**
 * @param {string} key
 * @param {string} id
 * @param {string} does
 * @returns {Binding}
 */
function clickKey(key, id, does) {
  return { keys: [key], does, act: () => byId(id).offsetParent && byId(id).click() };
}

/** @param {string} id of a group of buttons */
function pressNext(id) {
  if (!byId(id).offsetParent) return;
  const pressed = byId(id).querySelector('[aria-pressed=true]');
  /** @type {HTMLElement} */ (pressed?.nextElementSibling ?? byId(id).firstElementChild).click();
}

/** @param {App} app */
function stepBack(app) {
  const { query, focus, tab } = app.model.choices;
  if (app.model.span() && document.activeElement === byId('strip')) app.clearSpan();
  else if (query) app.choose({ query: '' });
  else if (app.inGraph() && app.graph.zoom.parent) app.resetZoom();
  else if (focus !== null) app.showTab(tab, null);
  else if (app.model.span()) app.clearSpan();
}

/** @type {Binding[]} */
const BINDINGS = [
  {
    keys: ['1', '2', '3', '4'],
    does: 'Flame graph, callers, methods, ledger',
    act: (app, index) => app.switchTo(['flame', 'callers', 'methods', 'ledger'][index]),
  },
  clickKey('5', 'calls-tab', 'Traced calls'),
  clickKey('6', 'findings-tab', 'Findings'),
  verticalKeys(['ArrowUp', 'ArrowDown'], 1, 'Move a row'),
  verticalKeys(['PageUp', 'PageDown'], 20, 'Move 20 rows'),
  verticalKeys(['Home', 'End'], Infinity, 'Move to the top, or the end of the widest path'),
  {
    keys: ['ArrowLeft', 'ArrowRight'],
    does: 'Move along the row',
    act: (app, right) => app.inGraph() && app.graph.moveRight(right ? 1 : -1),
    moves: true,
  },
  {
    keys: ['Enter'],
    does: 'Zoom in',
    act: (app) => app.inGraph() && app.graph.zoomTo(app.graph.cursor),
  },
  {
    keys: ['Backspace', '0'],
    does: 'Zoom out a row, or fully',
    act: (app, fully) =>
      app.inGraph() &&
      app.graph.zoomTo((fully ? null : app.graph.zoom.parent) ?? app.graph.boxes.root),
  },
  {
    keys: ['c', 'f'],
    does: "Show the method's callers, or its callees",
    act: (app, index) => app.focusOnCurrent(index ? 'flame' : 'callers'),
  },
  clickKey('y', 'copy', 'Copy the stack'),
  {
    keys: ['/'],
    does: 'Search',
    act: () => (byId('search').focus(), inputById('search').select()),
  },
  {
    keys: ['n', 'N'],
    does: 'Next or previous match',
    act: (app, back) => app.nextMatch(back ? -1 : 1),
  },
  clickKey('r', 'regex', 'Search by regular expression'),
  {
    keys: ['Escape'],
    does: 'Clear the search, then the zoom, the method and the span of time',
    act: stepBack,
  },
  { keys: ['e'], does: 'Next event', act: () => pressNext('events') },
  { keys: ['j'], does: 'Choose a JVM', act: () => byId('jvm').focus() },
  { keys: ['t'], does: 'Choose a thread', act: () => byId('thread').focus() },
  {
    keys: ['i'],
    does: 'Choose a span of time: ← → move it, and with Shift its end',
    act: () => byId('strip').focus(),
  },
  {
    keys: ['b', 'B'],
    does: 'Choose a label, or one to group by',
    act: (_, group) => byId(group ? 'group' : 'tag').focus(),
  },
  clickKey('g', 'threads', 'Group by thread'),
  clickKey('l', 'lines', 'Lines'),
  clickKey('s', 'signatures', 'Signatures'),
  clickKey('o', 'own', 'In the table: charge libraries to your code'),
  {
    keys: ['w'],
    does: 'In a diff: widths from before, after or both',
    act: () => pressNext('widths'),
  },
  clickKey('d', 'theme', 'Light or dark'),
  clickKey('?', 'show-help', 'This list'),
];

/**
 * In the search box and the lists only Enter and Escape are ours. Both leave the field.
 * @param {App} app
 * @param {KeyboardEvent} event
 */
function pressInField(app, event) {
  const inSearch = event.target === byId('search');
  if (event.key === 'Escape') {
    if (inSearch) app.choose({ query: '' });
    app.focusContent();
  } else if (event.key === 'Enter' && inSearch) {
    event.preventDefault();
    app.nextMatch(event.shiftKey ? -1 : 1);
  }
}

/** @param {App} app */
export function listenToKeys(app) {
  const help = /** @type {HTMLDialogElement} */ (byId('help'));
  byId('show-help').onclick = () => help.showModal();
  for (const { keys, does } of BINDINGS) {
    const caps = keys.map((key) => make('kbd', '', KEY_NAMES.get(key) ?? key));
    byId('keys').append(make('dt', '', ...caps), make('dd', '', does));
  }

  for (const list of document.querySelectorAll('select')) {
    list.addEventListener('pointerdown', () => (list.dataset.used = ''));
    list.addEventListener('blur', () => delete list.dataset.used);
  }
  document.onkeydown = (event) => {
    if (help.open || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const target = /** @type {HTMLElement} */ (event.target);
    // A list that has just been used keeps the focus, and would take a letter for a choice.
    const leavesList =
      target.matches('select[data-used]') && event.key.length === 1 && event.key !== ' ';
    if (leavesList) app.focusContent();
    if (target.closest('#search, select') && !leavesList) {
      pressInField(app, event);
      return;
    }
    if (event.key === 'Enter' && target === byId('strip')) {
      event.preventDefault();
      app.focusContent();
      return;
    }
    const binding = BINDINGS.find(({ keys }) => keys.includes(event.key));
    if (!binding || (event.key === 'Enter' && target.matches('button, a'))) return;
    if (binding.moves && (app.isOfWhole() || target.matches('#summary'))) return;
    event.preventDefault();
    // So that Enter then zooms, and does not press the last button again.
    if (binding.moves && app.inGraph()) app.focusContent();
    binding.act(app, binding.keys.indexOf(event.key));
  };
}
