// Reads what html.cc writes.
import { byId } from './dom.js';
import { MARKER_KIND, STATE_KINDS } from './kinds.js';
import { Timeline } from './timeline.js';

/**
 * @typedef {object} Account one event's part of a ledger
 * @property {number} event
 * @property {boolean} bare read from collapsed stacks: no unit, and nothing to account for
 * @property {boolean} unknown bare, and `event` is only where the numbers are filed
 * @property {string} ownName what the file calls numbers of an unknown event, if anything
 * @property {boolean} counted whether the file says how many samples its amounts rest on
 * @property {boolean} exact whether nothing was left to chance
 * @property {string} engine
 * @property {number} interval
 * @property {number} longestInterval
 * @property {number} whole
 * @property {[string, number, string][]} incomplete Each reason, its samples and its meaning.
 * @property {number} dropped
 * @property {number} sampled
 * @property {number} metered zero if unknown
 *
 * @typedef {object} Ledger
 * @property {Account[]} accounts
 * @property {number} duration
 * @property {number} ownCpu
 * @property {number} ownMemory
 * @property {string[]} warnings
 *
 * @typedef {object} EventInfo a row of the event table
 * @property {string} name
 * @property {string} title
 * @property {'nanoseconds' | 'bytes' | 'count'} unit
 * @property {boolean} isPeriodic
 * @property {boolean} isDuration whose interval is a threshold
 * @property {boolean} isGauge a state at the end, which has no times
 * @property {boolean} isElapsed
 * @property {boolean} hasText whether its subject is any text, and no class
 * @property {string} thing what happens, such as `wait`
 * @property {string} subject what its stacks end in, such as `class`
 * @property {string} legend the same for the legend, if that needs other words
 * @property {string} meter
 * @property {string} route of its profile, under /debug/pprof/
 *
 * @typedef {{name: string, tid: number, jvm: number}} Thread
 * @typedef {{name: string, details: [string, string][]}} Jvm
 * @typedef {{threads: boolean, lines: boolean, signatures: boolean}} View
 * @typedef {{event: number, thread: number, stack: number, weight: number, labelSet: number}} Sample
 *
 * @typedef {object} Diff
 * @property {number} event
 * @property {number} scale
 * @property {number} operations done after; zero unless amounts are to be given for one
 * @property {string[]} changed
 * @property {string[]} summary
 *
 * @typedef {object} Profile
 * @property {string[]} functions
 * @property {string[]} signatures
 * @property {Jvm[]} jvms the first is for threads whose JVM is not known
 * @property {Thread[]} threads
 * @property {import('./calls.js').Traced[]} calls
 * @property {Ledger} ledger
 * @property {{func: number, line: number, kind: number}[]} frames
 * @property {Int32Array} callers by stack; stack 0 is the empty one
 * @property {Int32Array} leaves by stack
 * @property {Sample[]} samples
 * @property {Map<string, string>[]} labelSets values by key
 * @property {Timeline | null} timeline
 *
 * @typedef {object} Finding
 * @property {boolean} isProblem
 * @property {string} title
 * @property {string[]} evidence
 * @property {string} advice
 * @property {number} event that proves it; negative if none does
 * @property {string} method
 *
 * @typedef {object} Data
 * @property {{findings: Finding[], checked: string[], unchecked: string[]}} [explanation]
 * @property {string} [ownership] a digit for each frame: the higher, the more surely the user's
 * @property {boolean} isLive
 * @property {boolean} isReversed whether it opens on the callers
 * @property {number} leastWidth of a frame that is drawn, as a share
 * @property {string} title
 * @property {View} view
 * @property {EventInfo[]} events
 * @property {Diff} [diff]
 * @property {Profile[]} profiles one, or after and before
 */

/** The inverse of PageStream::Packed. */
class PackedNumbers {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
    this.at = 0;
  }

  next() {
    // Weights pass 32 bits, so this multiplies where it might shift.
    for (let number = 0, place = 1; ; place *= 32) {
      const digit = this.text.charCodeAt(this.at++) - 63;
      number += (digit & 31) * place;
      if (!(digit & 32)) return number;
    }
  }
}

/**
 * @param {Profile} profile
 * @param {PackedNumbers} numbers
 */
function readNumbers(profile, numbers) {
  profile.frames = Array.from({ length: numbers.next() }, () => ({
    func: numbers.next(),
    line: numbers.next(),
    kind: numbers.next(),
  }));
  for (const frame of profile.frames) {
    if (frame.kind === MARKER_KIND)
      frame.kind = STATE_KINDS.get(profile.functions[frame.func]) ?? MARKER_KIND;
  }
  const callers = (profile.callers = new Int32Array(numbers.next()));
  const leaves = (profile.leaves = new Int32Array(callers.length));
  for (let stack = 1; stack < callers.length; stack++) {
    const leaf = numbers.next();
    leaves[stack] = leaf >>> 1;
    callers[stack] = stack - (leaf & 1 ? numbers.next() : 1);
  }
  profile.samples = Array.from({ length: numbers.next() }, () => ({
    event: numbers.next(),
    thread: numbers.next(),
    stack: numbers.next(),
    weight: numbers.next(),
    labelSet: profile.labelSets.length > 1 ? numbers.next() : 0,
  }));
  profile.timeline = numbers.next() ? new Timeline(numbers) : null;
}

export function readData() {
  /** @type {Data} */
  const data = JSON.parse(byId('names').textContent ?? '');
  const numbers = new PackedNumbers(byId('numbers').textContent ?? '');
  for (const profile of data.profiles) {
    // The JSON has lists of pairs.
    profile.labelSets = profile.labelSets.map((pairs) => new Map(pairs));
    readNumbers(profile, numbers);
  }
  return data;
}

/**
 * The events to offer, in the order of recording.
 * @param {Data} data
 */
export function eventsOf({ diff, profiles: [{ ledger, samples }] }) {
  if (diff) return [diff.event];
  const events = new Set(ledger.accounts.map((account) => account.event));
  for (const sample of samples) events.add(sample.event);
  return events.size ? [...events] : [0];
}

/**
 * @param {Profile} profile
 * @param {number} event
 */
export function accountOf(profile, event) {
  return profile.ledger.accounts.find((account) => account.event === event);
}
