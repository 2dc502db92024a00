/** In the order of FrameKind, then the page's own. `colour` is a variable of the style sheet. */
export const KINDS = [
  { colour: 'java', name: 'Java' },
  { colour: 'interpreted', name: 'Interpreted' },
  { colour: 'c1', name: 'C1' },
  { colour: 'c2', name: 'C2' },
  { colour: 'inlined', name: 'Inlined' },
  { colour: 'stub', name: 'Stub' },
  { colour: 'native', name: 'Native' },
  { colour: 'jvm', name: 'JVM' },
  { colour: 'class', name: 'Class' },
  { colour: 'marker', name: 'Missing frames' },
  { colour: 'kernel', name: 'Kernel' },
  { colour: 'waiting', name: 'Waiting' },
  { colour: 'blocked', name: 'Blocked on a monitor' },
  { colour: 'thread', name: 'Thread' },
  { colour: 'label', name: 'Label' },
];

export const JAVA_KIND = 0;
export const CLASS_KIND = 8;
export const MARKER_KIND = 9;
export const THREAD_KIND = KINDS.length - 2;
export const LABEL_KIND = KINDS.length - 1;

/** The markers that give a thread's state, and stand for nothing that is missing. */
export const STATE_KINDS = new Map([
  ['[waiting]', MARKER_KIND + 2],
  ['[blocked]', MARKER_KIND + 3],
]);

/**
 * Whether it is Java code that is known to run in one way.
 * @param {number} kind
 */
export function isTier(kind) {
  return kind > JAVA_KIND && kind <= 4;
}
