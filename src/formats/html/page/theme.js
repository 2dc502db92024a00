// Light or dark: the system's choice, until the reader makes the other.

const SYSTEM_IS_DARK = window.matchMedia('(prefers-color-scheme: dark)');

/** @param {() => void} redraw */
export function followTheme(redraw) {
  const { dataset } = document.documentElement;
  const followSystem = () => (dataset.theme = SYSTEM_IS_DARK.matches ? 'dark' : 'light');
  followSystem();
  SYSTEM_IS_DARK.onchange = followSystem;
  new MutationObserver(redraw).observe(document.documentElement, {
    attributeFilter: ['data-theme'],
  });
}

export function toggleTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === 'dark' ? 'light' : 'dark';
}
