// The table of routines and the annotated code. Only the rows in view exist as elements.

const ROW_KIND = { CODE: 0, LABEL: 1, GAP: 2 }; // as in annotation.h

class Listing {
  static ROW = 18;

  constructor(run) {
    this.sections = run.code;
    byId('annotated').hidden = !run.code.length;
    byId('file').append(...run.code.map(({ title, cycles }) =>
      make('option', null, `${title} (${percent(cycles / run.figures.run.cycles)})`)));
    byId('missing').textContent = run.missing;
    byId('missing').hidden = !run.missing;
    byId('file').onchange = ({ target }) => this.open(target.selectedIndex);
    byId('listing').onscroll = () => this.draw();
    if (run.code.length) this.open(0);
  }

  /** Shows a section from a row, by default its dearest. */
  open(index, row) {
    this.section = this.sections[index];
    const { rows } = this.section, dearest = highest(rows, (item) => item[3] ?? 0);
    this.lines = this.section.text.split('\n');
    this.most = dearest?.[3] || 1;
    this.chosen = row ?? rows.indexOf(dearest);
    byId('file').selectedIndex = index;
    byId('rows').style.height = `${rows.length * Listing.ROW}px`;
    byId('listing').scrollTop = (this.chosen - (row == null ? 12 : 3)) * Listing.ROW;
    this.draw();
  }

  goTo({ file, line, address: entry }) {
    for (const [index, { title, source, rows }] of this.sections.entries()) {
      if (source && title !== file && !title.startsWith(`${file}, overlay`)) continue;
      const row = rows.findIndex(([kind, position]) => kind !== ROW_KIND.GAP && position === (source ? line : entry));
      if (row < 0) continue;
      this.open(index, row);
      byId('annotated').scrollIntoView({ block: 'nearest' });
      return;
    }
  }

  draw() {
    const { scrollTop } = byId('listing');
    const first = Math.max(Math.floor(scrollTop / Listing.ROW) - 20, 0);
    const rows = this.section.rows.slice(first, first + 70);
    byId('rows').replaceChildren(...rows.map((row, offset) => this.drawRow(row, first + offset)));
  }

  drawRow([kind, position, times, cycles, crossings], index) {
    const text = this.lines[index];
    const heat = cycles ? 0.04 + 0.4 * Math.sqrt(cycles / this.most) : 0;
    const style = { top: `${index * Listing.ROW}px`, background: `rgb(var(--heat) / ${heat})` };
    const className = `row${kind === ROW_KIND.LABEL ? ' label' : ''}${index === this.chosen ? ' chosen' : ''}`;
    const place = kind !== ROW_KIND.CODE ? '' : this.section.source ? `${position}` : address(position);
    return make('div', { className, style }, make('span', null, count(times)), make('span', null, count(cycles)),
      make('span', { className: 'warning' }, crossings ? `+${count(crossings)}` : ''), make('span', null, place),
      make('span', null, [text, `${text}:`, '⋯'][kind]));
  }
}

function showRoutines(run, listing) {
  const MOST_ROWS = 200, filter = byId('filter');
  const routines = [...run.figures.functions].sort((a, b) => busyTicks(b) - busyTicks(a));
  const row = (routine) => [
    link(routine.name, () => listing.goTo(routine)), percent(busyTicks(routine) / run.ticks),
    meter(busyTicks(routine) / busyTicks(routines[0]), 'var(--accent)'), percent(routine.total_ticks / run.ticks),
    count(routine.calls), ...['min', 'mean', 'max'].map((which) => count(routine.call_cycles?.[which])),
    routine.file ? `${routine.file}:${routine.line}` : address(routine.address)];
  filter.oninput = () => fillTable(byId('routines'),
    ['Routine', '>Self', '', '>Total', '>Calls', '>Least cycles', '>Mean', '>Most', 'Where'],
    routines.filter(({ name }) => name.toLowerCase().includes(filter.value.toLowerCase())).slice(0, MOST_ROWS).map(row));
  filter.oninput();
}
