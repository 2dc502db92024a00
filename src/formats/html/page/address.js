// The view in the page's address, so that it can be reloaded and sent, and Back returns to it.
// The address goes by names and clock times, as a live page has other data at each load.
import { callKeyOf } from './calls.js';
import { threadText } from './tree.js';

/**
 * @typedef {import('./model.js').Model} Model
 * @typedef {import('./model.js').Choices} Choices
 */

const SWITCHES = /** @type {const} */ ([
  'threads',
  'lines',
  'signatures',
  'regex',
  'own',
  'subjects',
]);
const DIGEST_LENGTH = 7;
// Edits of the search or the span that follow each other this closely are one step of the history.
const ONE_STEP_MS = 1000;

/**
 * Stands for a name, of which a zoom or a pool has hundreds. It is FNV-1a.
 * @param {string} name
 */
export function digestOf(name) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(36).padStart(DIGEST_LENGTH, '0');
}

/** @param {string | null} text */
function digestsIn(text) {
  return [...(text?.match(new RegExp(`.{${DIGEST_LENGTH}}`, 'g')) ?? [])];
}

/**
 * @param {Model} model
 * @param {Choices} choices
 * @param {string[]} zoom the names below the root
 * @returns {Record<string, string | null | undefined>}
 */
function fieldsOf({ data }, choices, zoom) {
  const { jvms, threads, timeline } = data.profiles[0];
  const { only, span, tag } = choices;
  return {
    event: data.events[choices.event].name,
    view: choices.tab,
    method: choices.focus,
    search: choices.query,
    ...Object.fromEntries(SWITCHES.map((name) => [name, choices[name] ? '1' : '0'])),
    widths: choices.widths,
    label: tag?.key,
    value: tag?.value,
    group: choices.groupKey,
    span: timeline && span?.map((bucket) => timeline.clockMsAt(bucket)).join('-'),
    jvm: choices.jvm === null ? null : digestOf(String(jvms[choices.jvm].details)),
    only: only?.map((thread) => digestOf(threadText(threads[thread], true))).join(''),
    zoom: zoom.map(digestOf).join(''),
  };
}

/**
 * What the address asks for and the profile does not have is as the page opens.
 * @param {Model} model
 * @param {Choices} opening
 * @param {URLSearchParams} fields
 * @returns {Choices}
 */
function choicesIn({ data, events, jvms: known, keys, offered }, opening, fields) {
  const { jvms, threads, timeline } = data.profiles[0];
  /** @type {(name: string, values: string[]) => string | undefined} */
  const oneOf = (name, values) => values.find((value) => value === fields.get(name));
  const wanted = new Set(digestsIn(offered.threads ? fields.get('only') : null));
  const only = threads.flatMap((thread, i) =>
    wanted.size && wanted.has(digestOf(threadText(thread, true))) ? [i] : [],
  );
  const key = oneOf('label', [...keys, ...data.profiles[0].calls.map(callKeyOf)]);
  const [fromMs, toMs] = fields.get('span')?.split('-').map(Number) ?? [];
  const choices = {
    ...opening,
    event: events.find((e) => data.events[e].name === fields.get('event')) ?? opening.event,
    tab:
      oneOf('view', [
        'flame',
        'callers',
        'methods',
        'ledger',
        ...(offered.calls ? ['calls'] : []),
        ...(data.explanation ? ['findings'] : []),
      ]) ?? opening.tab,
    focus: fields.get('method'),
    query: fields.get('search') ?? '',
    widths: oneOf('widths', data.diff ? ['before', 'after'] : []) ?? opening.widths,
    tag: key === undefined ? null : { key, value: fields.get('value') ?? undefined },
    groupKey: oneOf('group', keys) ?? null,
    span: timeline?.spanBetween(fromMs, toMs) ?? null,
    jvm: known.find((jvm) => digestOf(String(jvms[jvm].details)) === fields.get('jvm')) ?? null,
    only: only.length ? only : null,
  };
  for (const name of SWITCHES) {
    if (fields.has(name) && (name === 'regex' || name === 'subjects' || offered[name]))
      choices[name] = fields.get(name) === '1';
  }
  return choices;
}

export class Address {
  /**
   * @param {Model} model with the choices that the page opens with
   * @param {(choices: Choices, zoom: string[]) => void} show gets the zoom as digests
   */
  constructor(model, show) {
    this.model = model;
    this.show = show;
    this.opening = { ...model.choices };
    this.lastEdit = { fields: '', ms: 0 };
    this.isFollowing = false;
    window.onpopstate = () => this.follow();
  }

  /** Shows what the address says. */
  follow() {
    const fields = new URLSearchParams(window.location.hash.slice(1));
    this.lastEdit = { fields: '', ms: 0 };
    this.isFollowing = true;
    try {
      this.show(choicesIn(this.model, this.opening, fields), digestsIn(fields.get('zoom')));
    } finally {
      this.isFollowing = false;
    }
  }

  /**
   * Makes the address say what is shown.
   * @param {string[]} zoom the names below the root
   */
  note(zoom) {
    const usual = fieldsOf(this.model, this.opening, []);
    const now = new URLSearchParams();
    for (const [name, value] of Object.entries(fieldsOf(this.model, this.model.choices, zoom))) {
      if (typeof value === 'string' && value !== usual[name]) now.set(name, value);
    }
    const before = new URLSearchParams(window.location.hash.slice(1));
    const fields = String(Object.keys(usual).filter((name) => now.get(name) !== before.get(name)));
    if (!fields) return;
    const goesOn =
      ['search', 'span'].includes(fields) &&
      fields === this.lastEdit.fields &&
      Date.now() - this.lastEdit.ms < ONE_STEP_MS;
    this.lastEdit = { fields, ms: Date.now() };
    try {
      window.history[goesOn || this.isFollowing ? 'replaceState' : 'pushState'](
        null,
        '',
        `#${now}`,
      );
    } catch {
      // A sandboxed frame has no history to change, and Safari limits how often.
    }
  }
}
