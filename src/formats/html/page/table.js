// The sortable table of methods.
import { nameElement } from './details.js';
import { byId, make, swatch } from './dom.js';
import { grouped, percent, relativeChange } from './format.js';
import { CLASS_KIND, KINDS } from './kinds.js';
import { rowColour } from './look.js';

/**
 * @typedef {import('./methods.js').Method} Method
 * @typedef {import('./model.js').Model} Model
 *
 * @typedef {object} Column
 * @property {string} title
 * @property {(method: Method) => number | string} key
 * @property {(method: Method) => HTMLElement} cell
 */

const ROWS_AT_ONCE = 200;

/**
 * @param {Model} model
 * @param {string} title
 * @param {(method: Method) => number} key
 * @returns {Column}
 */
function shareColumn(model, title, key) {
  const whole = model.tree().after;
  const most = model.rows().reduce((max, method) => Math.max(max, key(method)), 0);
  const amount = model.amount();
  return {
    title,
    key,
    cell(method) {
      const bar = make('i', 'bar');
      bar.style.setProperty('--share', `${(100 * key(method)) / most}%`);
      const share = make('span', 'share', percent(key(method), whole));
      return make('td', '', make('span', 'dim', amount(key(method))), ' ', share, bar);
    },
  };
}

/**
 * @param {Model} model
 * @param {string} title
 * @param {(method: Method) => number} before
 * @param {(method: Method) => number} after
 * @returns {Column[]}
 */
function changeColumns(model, title, before, after) {
  const amount = model.amount();
  /** @param {Method} method */
  const change = (method) => after(method) - before(method);
  /** @param {Method} method */
  const changeCell = (method) => {
    const sign = ['−', '', '+'][Math.sign(change(method)) + 1];
    const share = make('span', 'share', relativeChange(before(method), after(method)));
    const text = sign + amount(Math.abs(change(method)));
    return make('td', model.changed.has(method.name) ? 'strong' : 'dim', text, ' ', share);
  };
  // More than any change, so that what is beyond noise sorts first.
  const lead = model.tree().before + model.tree().after;
  /** @param {Method} method */
  const rank = (method) => Math.abs(change(method)) + (model.changed.has(method.name) ? lead : 0);
  return [
    { title: `${title} change`, key: rank, cell: changeCell },
    {
      title: `${title} before`,
      key: before,
      cell: (method) => make('td', '', amount(before(method))),
    },
    {
      title: `${title} after`,
      key: after,
      cell: (method) => make('td', '', amount(after(method))),
    },
  ];
}

export class Table {
  /**
   * @param {Model} model
   * @param {(name: string) => void} open
   */
  constructor(model, open) {
    this.model = model;
    this.open = open;
    this.sortedBy = 0;
    this.reversed = false;
    this.limit = ROWS_AT_ONCE;
    byId('more').onclick = () => {
      const shown = this.limit;
      this.limit *= 2;
      this.update(true);
      this.buttons()[shown].focus();
    };
  }

  /** @returns {Column[]} */
  columns() {
    const { model } = this;
    const figures = model.data.diff
      ? [
          ...changeColumns(
            model,
            'Self',
            (m) => m.selfBefore,
            (m) => m.selfAfter,
          ),
          ...changeColumns(
            model,
            'Total',
            (m) => m.before,
            (m) => m.after,
          ),
        ]
      : [
          shareColumn(model, 'Self', (m) => m.selfAfter),
          shareColumn(model, 'Total', (m) => m.after),
        ];
    const subject = model.info().subject || 'class';
    const isMixed = model.data.diff && model.kinds().has(CLASS_KIND);
    const title =
      model.choices.subjects && model.hasSubjects()
        ? subject[0].toUpperCase() + subject.slice(1)
        : `Method${isMixed ? ` or ${subject}` : ''}`;
    return [...figures, { title, key: (m) => m.name, cell: (m) => this.nameCell(m) }];
  }

  /** @param {Method} method */
  nameCell(method) {
    const colour = this.model.data.diff ? rowColour(this.model, method) : KINDS[method.kind].colour;
    const name = nameElement(method.name, this.model.isText(method.kind));
    const button = make('button', '', swatch(colour), name);
    button.value = method.name;
    button.title = `Show the callers of ${method.name}`;
    button.tabIndex = -1;
    button.onclick = () => this.open(method.name);
    if (this.model.changed.has(method.name))
      button.append(' ', make('span', 'tag', 'beyond noise'));
    return make('td', 'method', button);
  }

  /**
   * @param {Column} column
   * @param {number} index
   * @param {boolean} isName
   */
  heading({ title }, index, isName) {
    const button = make('button', '', title);
    button.onclick = () => {
      this.reversed = index === this.sortedBy && !this.reversed;
      this.sortedBy = index;
      this.update();
      byId('columns').querySelectorAll('button')[index].focus();
    };
    const heading = make('th', isName ? 'method' : '', button);
    if (index === this.sortedBy) {
      heading.setAttribute('aria-sort', isName === this.reversed ? 'descending' : 'ascending');
    }
    return heading;
  }

  /** @param {boolean} [keepsPlace] */
  update(keepsPlace) {
    const focused = this.current();
    const columns = this.columns();
    const { labels } = this.model.search();
    const { key } = columns[this.sortedBy];
    const methods = this.model.rows().filter((m) => m.heaviest && (!labels || labels[m.label]));
    methods.sort((a, b) => {
      const [first, second] = [key(a), key(b)];
      if (first === second) return b.after - a.after;
      const inOrder = typeof first === 'string' ? first < String(second) : first > Number(second);
      return inOrder === this.reversed ? 1 : -1;
    });
    byId('columns').replaceChildren(
      make('tr', '', ...columns.map((c, i) => this.heading(c, i, i === columns.length - 1))),
    );
    byId('rows').replaceChildren();
    for (const method of methods.slice(0, this.limit)) {
      byId('rows').append(make('tr', '', ...columns.map(({ cell }) => cell(method))));
    }
    // One stop for the Tab key; the arrows do the rest.
    this.buttons()[0]?.removeAttribute('tabindex');
    if (!keepsPlace) byId('methods').scrollTop = 0;
    const buttons = this.buttons();
    if (focused !== undefined)
      (buttons.find(({ value }) => value === focused) ?? buttons[0])?.focus();
    byId('more').hidden = methods.length <= this.limit;
    byId('more').textContent = `Show more of the ${grouped(methods.length)} methods`;
  }

  buttons() {
    return [...byId('rows').querySelectorAll('button')];
  }

  /** The name of the method that has the keyboard's focus. */
  current() {
    return this.buttons().find((button) => button === document.activeElement)?.value;
  }

  /** @param {number} rows */
  moveDown(rows) {
    const buttons = this.buttons();
    const at = buttons.findIndex((button) => button === document.activeElement);
    buttons[Math.max(Math.min(at + rows, buttons.length - 1), 0)]?.focus();
  }
}
