// Searching in things that are in time order.

/** The first index below `length` whose `end` lies after a tick; `length` if none does. */
export function firstAfter(length, end, tick) {
  let low = 0,
    high = length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (end(middle) > tick) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** These two are for lists of objects with `from` and `to`. */
export const indexAt = (list, tick) => firstAfter(list.length, (index) => list[index].to, tick);

export function overlapping(list, from, to) {
  return list.slice(
    indexAt(list, from),
    firstAfter(list.length, (index) => list[index].from + 0.5, to),
  );
}

/** Spans in order of their ends. */
export class Track {
  constructor() {
    Object.assign(this, { starts: [], ends: [], cycles: [], tasks: [], others: [], longest: 0 });
    this.before = [0]; // the summed lengths of all earlier spans
  }

  get length() {
    return this.starts.length;
  }

  add(start, end, cycles, task, other) {
    this.before.push(this.before[this.length] + end - start);
    this.starts.push(start);
    this.ends.push(end);
    this.cycles.push(cycles);
    this.tasks.push(task);
    if (other != null) this.others.push(other);
    this.longest = Math.max(this.longest, end - start);
  }

  /** The index of the first span that ends after a tick. */
  after(tick) {
    return firstAfter(this.length, (index) => this.ends[index], tick);
  }

  /** The index of the span at a tick or within reach of it, or -1. */
  near(tick, reach) {
    const index = this.after(tick);
    if (this.starts[index] <= tick) return index;
    if (this.ends[index - 1] >= tick - reach) return index - 1;
    return this.starts[index] <= tick + reach ? index : -1;
  }

  /** How many of the ticks up to this one lie in a span. */
  covered(tick) {
    const index = this.after(tick);
    return this.before[index] + (index < this.length ? Math.max(tick - this.starts[index], 0) : 0);
  }
}
