// Shows a routine's code, or a whole file. Only the rows in view exist as elements.
import { byId, make } from './dom.js';
import { ROW_KIND } from './source.js';
import { count, highest, many } from './words.js';

const ROW_HEIGHT = 18;

export class Listing {
  constructor(state, source) {
    const file = byId('file');
    Object.assign(this, { state, source });
    byId('annotated').hidden = !state.shown;
    if (!state.shown) return;
    file.append(
      make('option', { value: '' }, 'This routine'),
      ...source.sections.map(({ title }) => make('option', null, title)),
    );
    file.onchange = () => state.go({ file: file.value });
    byId('missing').textContent = state.run.missing;
    byId('listing').onscroll = () => this.draw();
    state.follow(['select', 'waiting', 'routine', 'file'], () => this.open());
  }

  /** In a closeup the heat is that picture's cycles; otherwise it is the total. */
  heatOf(row) {
    return (this.costs ? this.costs.get(row)?.cycles : row.total) ?? 0;
  }

  open() {
    const { state, source } = this,
      { shown, closeup, selection } = state;
    const section = source.sections.find(({ title }) => title === state.values.file),
      { own, rows, reason } = source.excerpt(shown.index);
    Object.assign(this, {
      own: section ? null : own,
      rows: section?.rows ?? rows,
      costs: closeup && source.costsIn(closeup),
    });
    const ownHere = this.rows.filter((row) => own.has(row));
    this.hottest = highest(ownHere.length ? ownHere : this.rows, (row) => this.heatOf(row));
    this.most = this.rows.reduce((most, row) => Math.max(most, this.heatOf(row)), 1);
    byId('file').value = section?.title ?? '';
    byId('no-code').textContent = section ? '' : reason;
    byId('code-title').textContent = section?.title ?? `Code of ${shown.routine.name}`;
    byId('code-hint').textContent =
      `${section ? '' : `${many(own.size, 'line')}. `}Total is the whole run's busy time, with calls and Suzy. ${
        closeup
          ? `Counts, cycles and heat are those of ${selection.unit ? selection.title : 'this picture'}.`
          : "Counts and cycles are the whole run's too."
      }`;
    byId('rows').style.height = `${this.rows.length * ROW_HEIGHT}px`;
    byId('listing').scrollTop = (this.rows.indexOf(this.hottest) - 12) * ROW_HEIGHT;
    this.draw();
  }

  draw() {
    const first = Math.max(Math.floor(byId('listing').scrollTop / ROW_HEIGHT) - 20, 0);
    byId('rows').replaceChildren(
      ...this.rows.slice(first, first + 70).map((row, offset) => this.drawRow(row, first + offset)),
    );
  }

  drawRow(row, index) {
    const { kind, place, text, total } = row,
      { times, cycles, crossings } = this.costs ? (this.costs.get(row) ?? {}) : row;
    const heat = this.heatOf(row) && 0.04 + 0.4 * Math.sqrt(this.heatOf(row) / this.most);
    const style = { top: `${index * ROW_HEIGHT}px`, background: `rgb(var(--heat) / ${heat})` };
    const classes = [
      'row',
      kind === ROW_KIND.LABEL && 'label',
      row === this.hottest && 'chosen',
      total != null && this.own?.has(row) === false && 'other',
    ];
    const { run } = this.state,
      time = run.figures.frames ? run.time(total) : count(total);
    return make(
      'div',
      { className: classes.filter(Boolean).join(' '), style },
      make('span', null, total && time),
      make('span', null, count(times)),
      make('span', null, count(cycles)),
      make('span', { className: 'warning' }, crossings && `+${count(crossings)}`),
      make('span', null, place),
      make('span', null, [text, `${text}:`, '⋯'][kind]),
    );
  }
}
