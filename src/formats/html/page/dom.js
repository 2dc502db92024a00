// The page builds elements only through these, so a name is always text and never markup.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} colour a variable of the style sheet, without its dashes */
export function swatch(colour) {
  const element = make('i', 'swatch');
  element.style.background = `var(--${colour})`;
  return element;
}

/**
 * Calls back with the value of whichever button of a group is clicked.
 * @param {string} id
 * @param {(value: string) => void} choose
 */
export function onChoice(id, choose) {
  for (const button of byId(id).querySelectorAll('button')) {
    button.onclick = () => choose(button.value);
  }
}

/**
 * @param {string} id
 * @param {string} value
 */
export function showChoice(id, value) {
  for (const button of byId(id).querySelectorAll('button')) {
    button.setAttribute('aria-pressed', String(button.value === value));
  }
}
