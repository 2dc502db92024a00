// The ledger in plain words.
import { accountOf } from './data.js';
import { byId, make } from './dom.js';
import { amountOf, asBytes, asTime, counted, grouped, percent } from './format.js';
import { describeJvms } from './jvms.js';

/**
 * @typedef {import('./data.js').Account} Account
 * @typedef {import('./data.js').Profile} Profile
 * @typedef {import('./model.js').Model} Model
 */

/**
 * @param {import('./data.js').Data} data
 * @param {number} event
 */
export function eventTitle({ events, profiles }, event) {
  const account = accountOf(profiles[0], event);
  if (account?.unknown) return account.ownName || 'Total';
  return events[event].title;
}

/** @param {Account} account */
function takenIn({ whole, incomplete, dropped }) {
  return incomplete.reduce((sum, [, count]) => sum + count, whole + dropped);
}

/** @param {Account} account */
function fatesOf(account) {
  /** @type {(count: number, words: string, frame: string) => HTMLElement} */
  const row = (count, words, frame) =>
    make(
      'tr',
      '',
      make('td', '', grouped(count)),
      // The warning gives the folded share of the weight, which is what the graph shows.
      make('td', 'dim', frame === 'folded' ? '' : percent(count, takenIn(account))),
      make('td', 'words', words, ' ', make('span', 'dim', frame && `[${frame}]`)),
    );
  const incomplete = [...account.incomplete].sort((a, b) => b[1] - a[1]);
  return make(
    'table',
    '',
    row(account.whole, 'Whole stacks', ''),
    ...incomplete.map(([reason, count, meaning]) => row(count, meaning, reason)),
    row(account.dropped, 'Dropped, for coming faster than they could be kept', 'dropped'),
  );
}

/**
 * All that can be said of a file that does not account for its samples.
 * @param {Account} account
 * @param {import('./format.js').Amount} amount
 */
function describeNumbers({ bare, engine, ownName, sampled }, amount) {
  const total = amount(sampled);
  if (ownName) return `These are the file's own numbers for ${ownName}, which add up to ${total}.`;
  if (engine === 'honest-profiler')
    return `honest-profiler took ${total} samples. Its log does not give their interval.`;
  return bare
    ? `These stacks come from a collapsed file, whose numbers add up to ${total}. ` +
        'Such a file says neither what they count nor whether any samples were lost.'
    : `The file's stacks add up to ${total}. It does not say how many samples that rests on.`;
}

/**
 * @param {Account} account
 * @param {import('./data.js').EventInfo} info
 * @param {import('./format.js').Amount} amount
 */
function paceOf({ exact, interval, longestInterval }, { isDuration, unit, thing }, amount) {
  const longest = amount(longestInterval);
  const each = `, one for each ${thing}`;
  if (unit === 'count' && longestInterval <= 1) return '';
  if (!longestInterval) return isDuration && exact ? each : '';
  if (isDuration && exact) return `${each} of ${longest} or more`;
  if (isDuration) return `${each} of ${longest} or more and some of the shorter ones`;
  const range = longestInterval > interval ? `${amount(interval)} to ${longest}` : longest;
  return `, one in ${range} on average`;
}

/**
 * @param {Model} model
 * @param {Profile} profile
 * @param {number} event
 */
function describeEvent({ data }, profile, event) {
  const account = accountOf(profile, event);
  const amount = amountOf(data, event, profile);
  if (!account) return [make('p', '', 'The profile has no account of this event.')];
  if (account.bare || !account.counted) return [make('p', '', describeNumbers(account, amount))];
  const taken = takenIn(account);
  if (!taken) return [make('p', '', 'There are no samples.')];
  const isOwn = account.engine !== 'imported';
  const pace = paceOf(account, data.events[event], amount);
  const engine = isOwn && account.engine ? `, with the ${account.engine} engine` : '';
  const meter = account.metered
    ? `, which is ${percent(account.sampled, account.metered)} of ${data.events[event].meter} ` +
      `(${amount(account.metered)}).`
    : '. There is no meter to set that beside.';
  const text =
    `${isOwn ? 'Candor' : 'Another tool'} took ${counted(taken, 'sample')}${pace}${engine}. ` +
    `They stand for ${amount(account.sampled)}${meter}`;
  return [make('p', '', text), fatesOf(account)];
}

/**
 * @param {Model} model
 * @param {Profile} profile
 * @param {string} prefix of each heading
 */
function describeProfile(model, profile, prefix) {
  const { warnings, duration, ownCpu, ownMemory } = profile.ledger;
  /** @type {(title: string, ...parts: HTMLElement[]) => HTMLElement} */
  const section = (title, ...parts) =>
    make('section', '', make('h2', '', prefix + title), ...parts);
  const sections = model.events.map((event) =>
    section(eventTitle(model.data, event), ...describeEvent(model, profile, event)),
  );
  if (warnings.length) {
    sections.unshift(section('Warnings', ...warnings.map((text) => make('p', 'warning', text))));
  }
  const length = `The profile covers ${asTime(duration)}.`;
  // A slice of a recording, and another tool's file, have no cost.
  if (duration && ownCpu) {
    const cost = `Candor itself used ${asTime(ownCpu)} of CPU time and ${asBytes(ownMemory)} of memory.`;
    sections.push(section('Cost', make('p', '', `${length} ${cost}`)));
  } else if (duration) {
    sections.push(section('Length', make('p', '', length)));
  }
  const jvms = describeJvms(profile);
  if (jvms.length) sections.push(section(jvms.length > 1 ? 'JVMs' : 'JVM', ...jvms));
  return sections;
}

/** @param {Model} model */
export function showLedger(model) {
  const {
    diff,
    profiles: [after, before],
  } = model.data;
  if (!diff) {
    byId('ledger').append(...describeProfile(model, after, ''));
    return;
  }
  const scale = diff.operations
    ? "In the other views each amount is divided by its profile's number of operations."
    : `To be comparable, figures from before are multiplied by ${Number(diff.scale.toPrecision(4))}.`;
  byId('ledger').append(
    make(
      'section',
      '',
      make('h2', '', 'Scale'),
      make('p', '', `${scale} Those below are as recorded.`),
    ),
    ...describeProfile(model, before, 'Before: '),
    ...describeProfile(model, after, 'After: '),
  );
}

/**
 * The ledger in a line, for the header.
 * @param {Model} model
 */
export function showQuality(model) {
  const { data } = model;
  const { event } = model.choices;
  const account = accountOf(data.profiles[0], event);
  const parts = [];
  if (account?.counted && !account.bare && !data.diff) {
    const taken = takenIn(account);
    parts.push((model.isNarrowed() ? 'Whole profile: ' : '') + counted(taken, 'sample'));
    if (taken) parts.push(`${percent(account.whole, taken)} whole`);
    if (taken && account.metered) {
      parts.push(`${percent(account.sampled, account.metered)} of ${data.events[event].meter}`);
    }
  }
  const warnings = data.profiles.flatMap(({ ledger }) => ledger.warnings).length;
  const quality = byId('quality');
  quality.replaceChildren(parts.join(' · '));
  if (warnings) quality.prepend(make('span', 'tag', counted(warnings, 'warning')), ' ');
  quality.hidden = !quality.textContent;
}
