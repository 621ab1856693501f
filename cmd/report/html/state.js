// All that the reader has chosen. It is kept in the page's address, so that a copy of the address
// gives the same view and going back undoes one step.
import { Cases } from './cases.js';
import { Costs } from './costs.js';
import { readSelection } from './selection.js';
import { indexAt } from './track.js';
import { highest } from './words.js';

const NARROWEST_TICKS = 32,
  QUIET_MS = 200;

export class State {
  constructor(run) {
    Object.assign(this, { run, cases: new Cases(run), listeners: [], values: {}, timer: null });
    this.read();
    addEventListener('popstate', () => {
      clearTimeout(this.timer);
      this.read();
    });
  }

  /** Calls `draw` now, and whenever one of these values changes. */
  follow(keys, draw) {
    this.listeners.push({ keys, draw });
    draw();
  }

  read() {
    this.adopt(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  }

  write(method) {
    clearTimeout(this.timer);
    this.timer = null;
    history[method](null, '', `#${String(new URLSearchParams(this.values)).replaceAll('%3A', ':')}`);
  }

  /** A value that is null or empty goes back to its default. */
  merged(changes) {
    return Object.fromEntries(
      Object.entries({ ...this.values, ...changes })
        .filter(([, value]) => value != null && value !== '')
        .map(([key, value]) => [key, String(value)]),
    );
  }

  /** Takes a step that can be undone. */
  go(changes) {
    const values = this.merged(changes);
    if (JSON.stringify(values) === JSON.stringify(this.values)) return;
    if (this.timer) this.write('replaceState');
    this.adopt(values);
    this.write('pushState');
  }

  /** Amends the last step, as panning and typing do. Browsers limit how often an address may change. */
  amend(changes) {
    this.adopt(this.merged(changes));
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.write('replaceState'), QUIET_MS);
  }

  adopt(values) {
    const old = this.values,
      differs = (key) => old[key] !== values[key];
    this.values = values;
    if (!this.costs || differs('select') || differs('waiting')) this.measure();
    const { functions } = this.run.figures,
      { routines } = this.costs;
    this.chosen = routines[functions.findIndex(({ name }) => name === values.routine)] ?? null;
    this.shown = this.chosen ?? highest(routines, ({ self, waiting }) => (this.costs.busy ? self : waiting));
    this.view = this.readView(values.view) ?? this.frame(this.selection ?? this.opening());
    for (const { keys, draw } of this.listeners) if (keys.some(differs)) draw();
  }

  /** A moment has no costs, so it gets those of its stretch. */
  measure() {
    const { run } = this,
      selection = readSelection(this, this.values.select);
    const around =
      selection?.from === selection?.to &&
      run.stretches[indexAt(run.stretches, Math.min(selection?.from, run.ticks - 1))];
    const { from, to } = (selection && (around || selection)) ?? { from: 0, to: run.ticks };
    this.selection = selection;
    this.costs = new Costs(run, from, to, 'waiting' in this.values);
    this.closeup = selection && run.closeups.find((closeup) => closeup.from === from && closeup.to === to);
  }

  /** What the timeline shows at first. */
  opening() {
    const { run, cases } = this,
      { switches, frames } = run.figures;
    const first = cases.failure ?? (frames && cases.worst[0]);
    return first ? readSelection(this, first.select) : { from: 0, to: run.ticks / Math.max(switches.count / 20, 1) };
  }

  fit(from, length) {
    const ticks = Math.round(Math.min(Math.max(length, NARROWEST_TICKS), this.run.ticks));
    const start = Math.round(Math.min(Math.max(from, 0), this.run.ticks - ticks));
    return { from: start, to: start + ticks };
  }

  readView(text = '') {
    const [from, to] = text.split(':').map(Number);
    return from < to ? this.fit(from, to - from) : null;
  }

  /** A view with some room around a stretch of time. */
  frame({ from, to }) {
    const length = Math.max((to - from) * 1.25, this.run.figures.frames ? 3000 : 400);
    return this.fit((from + to - length) / 2, length);
  }

  look(from, length) {
    const view = this.fit(from, length);
    this.amend({ view: `${view.from}:${view.to}` });
  }

  zoom(factor, centre = (this.view.from + this.view.to) / 2) {
    const { from, to } = this.view,
      allowed = Math.max(factor, NARROWEST_TICKS / (to - from));
    this.look(centre - (centre - from) * allowed, (to - from) * allowed);
  }

  /** The timeline goes to the selection, unless it `stays`. */
  select(text, stays = false) {
    const view = stays ? `${this.view.from}:${this.view.to}` : null;
    const routine = readSelection(this, text)?.routine?.name;
    this.go({ select: text, view, routine, zoom: null, file: null });
  }

  /** What the tables and the flame graph are about. */
  get scope() {
    const { selection, costs, run } = this;
    if (!selection) return 'The whole run';
    return costs.from === selection.from && costs.to === selection.to
      ? selection.title
      : `The ${run.time(costs.to - costs.from)} around ${selection.title}`;
  }
}
