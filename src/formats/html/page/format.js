// Numbers and names as people read them.
import { accountOf } from './data.js';

/** @typedef {(weight: number) => string} Amount */

const GROUPED = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2 });
const SMALL = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });

/** @param {number} number */
export function grouped(number) {
  return (number < 1 ? SMALL : GROUPED).format(number);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {number} value
 * @param {number} step
 * @param {string[]} units
 */
function inUnits(value, step, units) {
  let unit = 0;
  for (; value >= step && unit < units.length - 1; unit++) value /= step;
  if (value < 1) return `${grouped(value)} ${units[unit]}`;
  const decimals = (!unit && Number.isInteger(value)) || value >= 100 ? 0 : value >= 10 ? 1 : 2;
  return `${value.toFixed(decimals)} ${units[unit]}`;
}

/** @type {Amount} */
export function asTime(nanoseconds) {
  return nanoseconds ? inUnits(nanoseconds, 1000, ['ns', 'µs', 'ms', 's']) : '0 s';
}

/** @type {Amount} */
export function asBytes(bytes) {
  return inUnits(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
}

/**
 * How to write a weight of the event.
 * @param {import('./data.js').Data} data
 * @param {number} event
 * @param {import('./data.js').Profile} profile
 * @param {number} [operations] to divide it by, unless zero
 * @returns {Amount}
 */
export function amountOf(data, event, profile, operations) {
  const account = accountOf(profile, event);
  const { unit, thing } = data.events[event];
  /** @type {Amount} */
  const asCount = (count) => counted(count, thing);
  const inUnit = { nanoseconds: asTime, bytes: asBytes, count: asCount }[unit];
  /** @type {Amount} */
  const write = account?.bare
    ? (weight) => grouped(weight / Math.max(account.interval, 1))
    : inUnit;
  return operations ? (weight) => `${write(weight / operations)}/op` : write;
}

/**
 * Never rounds something to nothing, nor a part to the whole.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  if (!part || !whole) return '0%';
  const share = (100 * part) / whole;
  if (Math.abs(share - 100) < 1e-9) return '100%';
  if (share < 0.01) return '<0.01%';
  if (share > 99.9 && share < 100) return '99.9%';
  return `${share.toFixed(share < 1 ? 2 : share < 200 ? 1 : 0)}%`;
}

/**
 * @param {number} before
 * @param {number} after
 */
export function relativeChange(before, after) {
  if (Math.abs(after - before) <= before * 1e-9) return '0%';
  if (!before) return 'new';
  if (!after) return 'gone';
  return (after > before ? '+' : '−') + percent(Math.abs(after - before), before);
}

/**
 * Splits `java/util/HashMap.put` into its package and the rest.
 * @param {string} name
 */
export function splitPackage(name) {
  const prefix =
    /^(?:[a-z][\w$]*\/)+(?=[A-Za-z_$])|^(?:[a-z]\w*\.)+(?=[A-Z])/.exec(name)?.[0] ?? '';
  return [prefix, name.slice(prefix.length)];
}
