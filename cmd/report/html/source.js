// The annotated code: which rows belong to a routine, and what each cost.
import { Varints } from './varints.js';
import { hex } from './words.js';

export const ROW_KIND = { CODE: 0, LABEL: 1, GAP: 2 }; // as in annotation.h
const CONTEXT_ROWS = 2;

function explainNoCode({ name, self_ticks: ticks, calls }) {
  if (ticks) return `${name} has no code of its own: it is in the boot ROM, or another routine ran its code first.`;
  const cause = calls ? 'It passed straight on to' : 'It was entered before the start, and all its time is in';
  return `${name} ran no instruction in the measured run. ${cause} the routines that it calls.`;
}

export class Source {
  constructor(run) {
    Object.assign(this, {
      run,
      rowOfCode: [],
      rowsOfRoutine: run.figures.functions.map(() => new Set()),
      owners: new Map(),
    });
    this.sections = run.code.map((section) => this.readSection(section));
  }

  readSection({ title, source: isSource, rows: packed, text, members }) {
    const lines = text.split('\n'),
      byPosition = new Map(),
      section = { title, isSource, total: 0 };
    section.rows = packed.map(([kind, position, times, cycles, crossings, total], index) => {
      const place = kind !== ROW_KIND.CODE ? '' : isSource ? String(position) : hex(position);
      const row = { section, index, kind, place, text: lines[index], times, cycles, crossings, total };
      if (kind === ROW_KIND.CODE) byPosition.set(position, [...(byPosition.get(position) ?? []), row]);
      return row;
    });
    for (const [code, position, routine, address] of members) {
      const row = isSource ? byPosition.get(position)[0] : byPosition.get(position).shift();
      this.rowOfCode[code] = row;
      this.rowsOfRoutine[routine].add(row);
      this.owners.set(address, { routine, row });
    }
    return section;
  }

  /** A routine's `own` rows, wherever they lie; and `rows`, which has titles and context too. If it
   * has none, or only another's, `reason` says why. */
  excerpt(index) {
    const { functions } = this.run.figures,
      routine = functions[index],
      owner = this.owners.get(routine.address);
    const isShared = !this.rowsOfRoutine[index].size && owner && routine.self_ticks;
    const own = this.rowsOfRoutine[isShared ? owner.routine : index];
    const reason = isShared
      ? `It shares its code with ${functions[owner.routine].name}, which has the figures of both.`
      : own.size
        ? ''
        : explainNoCode(routine);
    return { own, reason, rows: this.surround(own, owner?.row.section) };
  }

  surround(own, firstSection) {
    const sections = new Set([
      ...([...own].some(({ section }) => section === firstSection) ? [firstSection] : []),
      ...[...own].map(({ section }) => section),
    ]);
    return [...sections].flatMap(({ title, rows, isSource }) => {
      const shown = [{ kind: ROW_KIND.LABEL, text: title, place: '' }],
        reach = isSource ? CONTEXT_ROWS : 0;
      const isShown = ({ index, kind }) =>
        rows
          .slice(Math.max(index - reach, 0), index + reach + 1 + Number(kind === ROW_KIND.LABEL))
          .some((row) => own.has(row));
      for (const row of rows.filter(isShown)) {
        if (row.index > shown.at(-1).index + 1) shown.push({ kind: ROW_KIND.GAP, place: '' });
        shown.push(row);
      }
      return shown;
    });
  }

  /** The `times` and `cycles` of each row that ran in a closeup's picture. */
  costsIn(closeup) {
    const costs = new Map(),
      numbers = new Varints(closeup.code);
    for (let code = 0; !numbers.isOver;) {
      code += numbers.next();
      const row = this.rowOfCode[code],
        { times = 0, cycles = 0 } = costs.get(row) ?? {};
      costs.set(row, { times: Math.max(times, numbers.next()), cycles: cycles + numbers.next() });
    }
    return costs;
  }
}
