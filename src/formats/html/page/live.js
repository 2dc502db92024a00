// The links of a page that the agent serves.
import { byId, make } from './dom.js';

const LOOKS_BACK = { 'Last 10 s': '10s', 'Last minute': '60s', 'Last 10 min': '10m' };

/**
 * The spans keep the view, which is in the address's fragment.
 * @param {import('./model.js').Model} model
 */
export function showLiveLinks(model) {
  byId('live').hidden = !model.data.isLive;
  if (!model.data.isLive) return;
  /** @type {(text: string, href: string) => HTMLElement} */
  const link = (text, href) => Object.assign(make('a', '', text), { href });
  const refresh = make('button', '', 'Refresh');
  refresh.onclick = () => window.location.reload();
  const query = new URLSearchParams(window.location.search);
  const last = query.get('last') ?? query.get('seconds');
  /** @type {(text: string, search: string) => HTMLElement} */
  const span = (text, search) => {
    const button = make('button', '', text);
    button.setAttribute('aria-pressed', String(search === (last ? `last=${last}` : '')));
    button.onclick = () => (window.location.search = search);
    return button;
  };
  const { route, isPeriodic } = model.info();
  // Without a span, such a route would record for 30 s from now.
  const download = last ? `?last=${encodeURIComponent(last)}` : isPeriodic ? '?last=1d' : '';
  byId('live').replaceChildren(
    refresh,
    make(
      'div',
      'switch',
      ...Object.entries(LOOKS_BACK).map(([text, time]) => span(text, `last=${time}`)),
      span('All', ''),
    ),
    link('Download', `debug/pprof/${route}${download}`),
    link('Other profiles', 'debug/pprof/'),
    link('Metrics', 'metrics'),
  );
}
