// A table that sorts by any column, and says what it leaves out.
import { link, make } from './dom.js';
import { count } from './words.js';

const FIRST_ROWS = 100;

/** Each column has a `title`, a `value` of an item to sort by, and may have a `cell` to show in its
 * place. One that `isText` is set to the left and rises at first. */
export class Table {
  /** `order` is the number of the column to sort by, from 1; it is negative for the other way. */
  constructor(parent, columns, order = 0, onsort = null) {
    Object.assign(this, {
      columns,
      order,
      onsort,
      showsAll: false,
      body: make('tbody'),
      foot: make('p', { className: 'hint' }),
    });
    this.headings = columns.map(({ title, value, isText }, index) =>
      make('th', { className: isText ? '' : 'number' }, value ? link(title, () => this.sortBy(index + 1)) : title),
    );
    parent.append(
      make(
        'div',
        { className: 'scroll' },
        make('table', null, make('thead', null, make('tr', null, ...this.headings)), this.body),
      ),
      this.foot,
    );
  }

  sortBy(column) {
    this.order = this.order === column ? -column : column;
    if (this.onsort) this.onsort(this.order);
    else this.draw();
  }

  show(items, { whenEmpty = '', chosen = null } = {}) {
    Object.assign(this, { items, whenEmpty, chosen });
    this.draw();
  }

  sorted() {
    const column = this.columns[Math.abs(this.order) - 1];
    this.headings.forEach((heading) => heading.removeAttribute('aria-sort'));
    if (!column?.value) return this.items;
    const sign = Math.sign(this.order) * (column.isText ? 1 : -1),
      { value } = column;
    this.headings[Math.abs(this.order) - 1].setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
    const { compare } = new Intl.Collator('en', { numeric: true });
    return [...this.items].sort(
      (a, b) => sign * (column.isText ? compare(value(a), value(b)) : (value(a) ?? -1) - (value(b) ?? -1)),
    );
  }

  drawRow(item) {
    return make(
      'tr',
      { className: item === this.chosen ? 'chosen' : '' },
      ...this.columns.map(({ value, cell, isText }) =>
        make(
          'td',
          { className: isText ? '' : 'number' },
          cell ? cell(item) : isText ? value(item) : count(value(item)),
        ),
      ),
    );
  }

  draw() {
    const { items, body } = this,
      shown = this.sorted().slice(0, this.showsAll ? items.length : FIRST_ROWS);
    const focused = [...body.querySelectorAll('button')].indexOf(document.activeElement);
    body.replaceChildren();
    for (const item of shown) body.append(this.drawRow(item));
    body.querySelectorAll('button')[focused]?.focus({ preventScroll: true });
    this.foot.textContent = items.length ? '' : this.whenEmpty;
    if (shown.length === items.length) return;
    this.foot.append(
      `The first ${count(shown.length)} of ${count(items.length)}. `,
      link('Show all', () => {
        this.showsAll = true;
        this.draw();
      }),
    );
  }
}
