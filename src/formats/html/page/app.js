// Joins the controls to the model, and shows what it holds.
import { Address, digestOf } from './address.js';
import { CallsView, callText, isCallKey } from './calls.js';
import { hideTooltip } from './details.js';
import { byId, inputById, make, onChoice, showChoice } from './dom.js';
import { showFindings } from './findings.js';
import { counted, percent, splitPackage } from './format.js';
import { Graph } from './graph.js';
import { showJvmName, showJvms } from './jvms.js';
import { showGroupings, showTags } from './labels.js';
import { eventTitle, showLedger, showQuality } from './ledger.js';
import { showLiveLinks } from './live.js';
import { showLegend } from './look.js';
import { Strip } from './strip.js';
import { showSummary } from './summary.js';
import { Table } from './table.js';
import { followTheme, toggleTheme } from './theme.js';
import { showThreads } from './threads.js';

const SETTINGS = /** @type {const} */ (['threads', 'lines', 'signatures']);

export class App {
  /** @param {import('./model.js').Model} model */
  constructor(model) {
    this.model = model;
    this.graph = new Graph(model, () => this.noteAddress());
    this.address = new Address(model, (choices, zoom) => this.restore(choices, zoom));
    this.table = new Table(model, (name) => this.showTab('callers', name));
    this.calls = new CallsView(model, (changes) => this.choose(changes));
    const { timeline } = model.data.profiles[0];
    this.strip = timeline && new Strip(model, timeline, (span) => this.choose({ span }));
    followTheme(() => {
      this.graph.draw();
      this.strip?.draw();
    });
    this.showFixedParts();
    this.connectControls();
    this.address.follow();
    if (model.data.diff && !window.location.hash) this.graph.showChange();
  }

  /**
   * @param {import('./model.js').Choices} choices
   * @param {string[]} zoom digests of the names below the root
   */
  restore(choices, zoom) {
    this.choose(choices);
    const { graph, model } = this;
    if (!byId('graph').hidden) graph.zoomTo(graph.boxes.follow(zoom, model.weightOf, digestOf));
    this.focusContent();
  }

  noteAddress() {
    const { graph } = this;
    this.address.note(byId('graph').hidden ? [] : graph.namesTo(graph.zoom).slice(1));
  }

  showFixedParts() {
    const { data, events, offered } = this.model;
    const { title, diff } = data;
    const { jvms } = data.profiles[0];
    const jvm = jvms.length === 2 ? jvms[1].name : '';
    document.title = [jvm.includes(title) ? '' : title, jvm, 'Candor'].filter(Boolean).join(' · ');
    byId('title').textContent = byId('title').title = title || 'Candor';
    for (const event of events) {
      const button = make('button', '', eventTitle(data, event));
      button.value = String(event);
      byId('events').append(button);
    }
    showSummary(diff, (name) => this.mark(name));
    showFindings(data);
    byId('findings-tab').hidden = !data.explanation;
    byId('widths').hidden = !diff;
    byId('calls-tab').hidden = !offered.calls;
    byId('tag').hidden = byId('group').hidden = !this.model.keys.length;

    byId('jvm').hidden = this.model.jvms.length < 2;
    byId('thread').hidden = !offered.threads;
    for (const setting of SETTINGS) {
      /** @type {HTMLElement} */ (byId(setting).parentElement).hidden = !offered[setting];
    }
    showLedger(this.model);
  }

  connectControls() {
    onChoice('events', (event) => {
      const { tab } = this.model.choices;
      this.choose({ event: Number(event), tab: tab === 'findings' ? 'flame' : tab });
    });
    onChoice('views', (tab) => this.switchTo(tab));
    onChoice('listed', (listed) => this.choose({ subjects: listed === 'subjects' }));
    byId('own').onchange = () => this.choose({ own: inputById('own').checked });
    onChoice('widths', (widths) => this.choose({ widths }));
    showGroupings(this.model, (groupKey) => this.choose({ groupKey }));
    for (const setting of SETTINGS) {
      byId(setting).onchange = () => this.rename({ [setting]: inputById(setting).checked });
    }
    byId('search').oninput = () => this.choose({ query: inputById('search').value });
    const clicks = {
      regex: () => this.choose({ regex: !this.model.choices.regex }),
      quality: () => this.showTab('ledger'),
      'jvm-name': () => this.showTab('ledger'),
      theme: toggleTheme,
      unfocus: () => this.showTab(this.model.choices.tab, null),
      uncall: () => this.choose({ tag: null }),
      unspan: () => this.clearSpan(),
      unzoom: () => this.resetZoom(),
      'show-callers': () => this.focusOnCurrent('callers'),
      'show-callees': () => this.focusOnCurrent('flame'),
      copy: () => this.copyStack(),
    };
    for (const [id, click] of Object.entries(clicks)) byId(id).onclick = click;
  }

  /** @param {Partial<import('./model.js').Choices>} changes */
  choose(changes) {
    Object.assign(this.model.choices, changes);
    // Each list gives shares of what the other choices leave.
    const samplesChange = 'event' in changes || 'span' in changes || 'jvm' in changes;
    if (samplesChange || 'tag' in changes) {
      showJvms(this.model, (jvm) => this.choose({ jvm, only: null }));
      showThreads(this.model, (only) => this.choose({ only }));
    }
    if (samplesChange || 'only' in changes) showTags(this.model, (tag) => this.choose({ tag }));
    this.update();
  }

  /** @param {string} tab */
  showTab(tab, focus = this.model.choices.focus) {
    this.choose({ tab, focus });
    this.focusContent();
  }

  /**
   * For the tabs themselves: the flame graph is then the whole, with the chosen method marked.
   * @param {string} tab
   */
  switchTo(tab) {
    const { focus, tab: from } = this.model.choices;
    if (tab === 'flame' && from !== 'flame' && focus !== null) this.mark(focus);
    else this.showTab(tab);
  }

  /** @param {string} name */
  mark(name) {
    this.choose({ tab: 'flame', focus: null, query: name, regex: false });
    this.focusContent();
    if (!byId('graph').hidden) this.graph.moveToMatch(1);
  }

  /**
   * For choices that change the frames' names. The focus goes to the heaviest of its new names.
   * @param {Partial<import('./model.js').Choices>} changes
   */
  rename(changes) {
    const { model } = this;
    const before = model.tree();
    const plain = before.plainNames[before.labels.get(model.choices.focus ?? '') ?? 0];
    Object.assign(model.choices, changes);
    const { plainNames } = model.tree();
    const [heaviest] = (plain === undefined ? [] : model.methods())
      .filter(({ label }) => plainNames[label] === plain)
      .sort((a, b) => b.after - a.after);
    this.choose({ focus: heaviest?.name ?? null });
  }

  focusContent() {
    if (this.model.choices.tab === 'methods') this.table.moveDown(0);
    else byId(this.inGraph() ? 'graph' : this.model.choices.tab).focus();
  }

  /** Whether the view is one that no choice narrows. */
  isOfWhole() {
    return ['findings', 'calls', 'ledger'].includes(this.model.choices.tab);
  }

  inGraph() {
    return ['flame', 'callers'].includes(this.model.choices.tab);
  }

  clearSpan() {
    this.choose({ span: null });
    this.focusContent();
  }

  resetZoom() {
    this.graph.zoomTo(this.graph.boxes.root);
    this.focusContent();
  }

  /** @param {string} tab */
  focusOnCurrent(tab) {
    const { label } = this.graph.cursor;
    const name = this.inGraph() && label ? this.model.tree().names[label] : this.table.current();
    if (name !== undefined) this.showTab(tab, name);
  }

  /** @param {number} step */
  nextMatch(step) {
    const { labels } = this.model.search();
    this.focusContent();
    if (!labels || !this.inGraph() || this.graph.moveToMatch(step)) return;
    // Every match is too narrow to draw, or outside the zoom: open the heaviest.
    const matches = this.model
      .methods()
      .filter((method) => labels[method.label] && method.heaviest);
    matches.sort((a, b) => this.model.weightOf(b) - this.model.weightOf(a));
    if (matches.length) this.showTab(this.model.choices.tab, matches[0].name);
  }

  async copyStack() {
    const { boxes, cursor } = this.graph;
    const names = this.graph.namesTo(cursor).slice(boxes.root.label ? 0 : 1);
    const button = byId('copy');
    try {
      await navigator.clipboard.writeText((boxes.upward ? names : names.reverse()).join('\n'));
      button.textContent = 'Copied';
    } catch {
      button.textContent = 'The browser refused';
    }
    setTimeout(() => this.nameCopyButton(), 1500);
  }

  /** Only the whole flame graph has whole stacks. */
  nameCopyButton() {
    const { tab, focus } = this.model.choices;
    byId('copy').textContent =
      tab === 'flame' && focus === null ? 'Copy stack' : 'Copy path from top';
  }

  /** Why there is nothing to show; empty if there is something. */
  whyEmpty() {
    const { model } = this;
    const { jvm, only, tag, focus, widths } = model.choices;
    const { after, before } = model.tree();
    if (this.isOfWhole()) return '';
    if (!after && !before) {
      if (model.span()) return 'No such samples in this span of time.';
      if (tag && isCallKey(tag.key)) return 'No such samples were taken within these calls.';
      if (tag) return 'No such samples have this label.';
      if (jvm !== null && !only) return 'This JVM has no samples of this event.';
      return only
        ? 'This thread has no samples of this event.'
        : 'No samples. The ledger may say why.';
    }
    if (!this.inGraph())
      return model.search().labels && !this.table.buttons().length ? 'No method matches.' : '';
    const known = focus === null || model.tree().labels.has(focus);
    if (known && model.weightOf(model.boxes().root)) return '';
    return model.data.diff ? `No samples ${widths}.` : `${focus} has no samples here.`;
  }

  showMatches() {
    const tree = this.model.tree();
    const { labels, invalid, after, before } = this.model.search();
    const shares = [percent(after, tree.after)];
    if (this.model.data.diff) shares.unshift(percent(before, tree.before));
    const found = after + before ? `${shares.join(' → ')} matched` : 'No match';
    byId('matched').textContent = invalid ? 'Invalid regex' : labels ? found : '';
    byId('search').setAttribute('aria-invalid', String(Boolean(invalid)));
    const count = labels
      ? this.model.methods().filter((m) => m.heaviest && labels[m.label]).length
      : 0;
    const isHidden = count && !byId('graph').hidden && !this.graph.showsMatch();
    byId('search-note').textContent =
      invalid ||
      (count
        ? counted(count, 'method') + (isHidden ? ', out of sight; Enter goes there' : '')
        : '');
  }

  update() {
    const { choices } = this.model;
    const { tab, focus, tag } = choices;
    showChoice('events', String(choices.event));
    showChoice('views', tab);
    showChoice('widths', choices.widths);
    for (const setting of SETTINGS) inputById(setting).checked = choices[setting];
    inputById('search').value = choices.query;
    /** @type {HTMLSelectElement} */ (byId('group')).selectedIndex =
      choices.groupKey === null ? 0 : this.model.keys.indexOf(choices.groupKey) + 1;
    byId('regex').setAttribute('aria-pressed', String(choices.regex));
    const relation = tab === 'callers' ? 'Callers' : 'Callees';
    byId('unfocus').textContent = `✕ ${relation} of ${splitPackage(focus ?? '')[1]}`;
    showChoice('listed', choices.subjects ? 'subjects' : 'methods');
    inputById('own').checked = choices.own;
    const subject = this.model.info().subject || 'class';
    byId('subjects').textContent = `By ${subject}`;
    this.nameCopyButton();
    showLiveLinks(this.model);
    showJvmName(this.model);
    showQuality(this.model);
    showLegend(this.model);
    hideTooltip();
    if (tab === 'methods') this.table.update();
    if (tab === 'calls') this.calls.update();
    const calls = tag && isCallKey(tag.key) ? callText(tag) : '';
    byId('uncall').textContent = `✕ ${calls}`;

    const empty = (byId('empty').textContent = this.whyEmpty());
    const graph = this.inGraph() && !empty;
    const shown = {
      empty,
      graph,
      footer: graph,
      methods: tab === 'methods' && !empty,
      findings: tab === 'findings',
      listed: tab === 'methods' && this.model.hasSubjects(),
      'own-label': tab === 'methods' && this.model.offered.own,
      calls: tab === 'calls',
      ledger: tab === 'ledger',
      uncall: calls,
      controls: !this.isOfWhole(),
      time: !this.isOfWhole() && this.model.hasTimes(),
      scope: this.model.isNarrowed(),
      key: !this.isOfWhole(),
      unfocus: this.inGraph() && focus !== null,
      unzoom: false,
    };
    for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
    this.strip?.draw();
    if (graph) this.graph.update();
    this.showMatches();
    this.noteAddress();
  }
}
