// Numbers, times and names as the pages show them.

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const DECIMAL = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

export const count = (value) => (value == null ? '' : WHOLE.format(value));
export const decimal = (value) => (value == null ? '' : DECIMAL.format(value));
export const many = (value, one, several = `${one}s`) => `${count(value)} ${value === 1 ? one : several}`;
export const percent = (share) => `${(100 * share || 0).toFixed(share > 0 && share < 0.01 ? 2 : 1)}%`;
export const hex = (value) => `$${value.toString(16).toUpperCase().padStart(4, '0')}`;
export const where = ({ file, line, address }) => (file ? `${file}:${line}` : address == null ? '' : hex(address));

/** A step of a backtrace. */
export const sayCall = (call) => (call.name === where(call) ? call.name : `${call.name} (${where(call)})`);

/** Whether a routine's name or place holds the text of a search. */
export function isFound(routine, search) {
  return `${routine.name}\n${where(routine)}`.toLowerCase().includes(search.trim().toLowerCase());
}

/** A length of time; or a moment, given precisely enough to tell it from one `step` later. Where
 * there are no frames, a tick is a cycle. */
export function sayTime(figures, ticks, step) {
  if (!figures.frames) return `${(ticks < 100 ? decimal : count)(ticks)} cycles`;
  const perSecond = figures.run.ticks_per_second,
    seconds = ticks / perSecond;
  const [unit, scale] = seconds >= 1 ? ['s', 1] : seconds >= 1e-3 ? ['ms', 1e3] : ['µs', 1e6];
  const digits = step ? Math.ceil(-Math.log10((step / perSecond) * scale) - 1e-9) : unit === 'µs' ? 1 : 2;
  return `${(seconds * scale).toFixed(Math.max(digits, 0))} ${unit}`;
}

/** A budget's or a change's figure. */
export function sayAmount(figures, value, unit) {
  if (value == null) return 'not measured';
  if (unit === 'ticks') return sayTime(figures, value);
  if (unit === 'share') return `${Number((100 * value).toFixed(4))}%`;
  return value.toLocaleString('en') + (unit === 'count' ? '' : ` ${unit}`);
}

export function sayBrokenBudget(figures, { path, metric, value, relation, limit, unit, doubt }) {
  const [is, must] = [value, limit].map((amount) => sayAmount(figures, amount, unit));
  const exact = is === must && unit === 'ticks' ? ` (${count(value)} ticks against ${count(limit)})` : '';
  const warning = doubt ? ' The figure is in doubt.' : '';
  return `${path ?? metric} is ${is}, and must be ${relation} ${must}${exact}.${warning}`;
}

export const highest = (list, value) =>
  list.reduce((best, item) => (best == null || value(item) > value(best) ? item : best), null);
