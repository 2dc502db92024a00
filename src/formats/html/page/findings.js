// What `candor explain` finds, each with a link to the view that proves it.
import { byId, make } from './dom.js';
import { splitPackage } from './format.js';

/**
 * @param {import('./data.js').Data} data
 * @param {import('./data.js').Finding} finding
 */
function proofOf({ events }, { event, method }) {
  const link = make('a', '', 'See the ledger');
  link.href = '#view=ledger';
  if (event < 0) return link;
  const fields = new URLSearchParams({ event: events[event].name, view: 'flame' });
  if (method) {
    for (const [name, value] of Object.entries({ method, lines: '0', signatures: '0' }))
      fields.set(name, value);
  }
  link.href = `#${fields}`;
  link.textContent = `See ${method ? `${splitPackage(method)[1]} in ` : ''}“${events[event].title}”`;
  return link;
}

/** @param {import('./data.js').Data} data */
export function showFindings(data) {
  if (!data.explanation) return;
  const { findings, checked, unchecked } = data.explanation;
  const cards = findings.map((finding, i) =>
    make(
      'section',
      finding.isProblem ? 'finding problem' : 'finding',
      make('h2', '', finding.isProblem ? `${i + 1}. ` : 'Note: ', finding.title),
      ...finding.evidence.map((sentence) => make('p', '', sentence)),
      make('p', 'strong', finding.advice),
      make('p', '', proofOf(data, finding)),
    ),
  );
  if (!findings.some(({ isProblem }) => isProblem))
    cards.unshift(make('section', '', make('h2', '', 'No problem was found.')));
  const lists = Object.entries({ Checked: checked, 'Not checked, for lack of data': unchecked })
    .filter(([, checks]) => checks.length)
    .map(([heading, checks]) => make('p', 'dim', `${heading}: ${checks.join(', ')}.`));
  byId('findings').append(...cards, make('section', '', ...lists));
}
