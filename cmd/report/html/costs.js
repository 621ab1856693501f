// Where the time of any part of the run went.
import { overlapping } from './track.js';

/** Past this many characters of packed stints, a part is summed from its stretches' digests. */
const MOST_PACKED = 1.5e6;

export class Costs {
  /** A stretch with no stints cannot be divided, so `from` and `to` may move outwards. */
  constructor(run, from, to, withWaiting) {
    Object.assign(this, {
      run,
      from,
      to,
      withWaiting,
      isWhole: from === 0 && to >= run.ticks,
      isCut: false,
      sprites: null,
    });
    this.taskCount = run.figures.tasks.length;
    this.slots = new Float64Array(2 * run.taskOfPlace.length);
    if (this.isWhole)
      run.calls.forEach(({ work, wait }, call) => this.slots.set([work, wait], 2 * (this.taskCount + call)));
    else this.addStretches(overlapping(run.stretches, from, to));
    this.sumUp();
  }

  addStretches(stretches) {
    const isSmall = stretches.reduce((size, { packed }) => size + (packed?.length ?? 0), 0) < MOST_PACKED;
    if (isSmall && stretches.every(({ packed }) => packed)) this.sprites = new Map();
    for (const stretch of stretches) {
      if (stretch.packed && (isSmall || stretch.from < this.from || stretch.to > this.to))
        this.addStints(this.run.stintsOf(stretch));
      else this.addDigest(stretch);
    }
  }

  addDigest({ from, to, first, last, isCut }) {
    const { slots, ticks } = this.run.digest;
    for (let i = first; i < last; i++) this.slots[slots[i]] += ticks[i];
    this.from = Math.min(this.from, from);
    this.to = Math.max(this.to, to);
    this.isCut ||= isCut;
  }

  addStints(stints) {
    const { from, to } = this,
      { times, slots } = stints;
    for (let i = stints.after(from); i < stints.length && times[i] < to; i++) {
      this.slots[slots[i]] += Math.min(times[i + 1], to) - Math.max(times[i], from);
    }
    for (const { tick, address, ticks, pixels } of this.sprites ? stints.sprites : []) {
      if (tick < from || tick >= to) continue;
      const sum = this.sprites.get(address) ?? { draws: 0, ticks: 0, pixels: 0 };
      this.sprites.set(address, {
        address,
        draws: sum.draws + 1,
        ticks: sum.ticks + ticks,
        pixels: sum.pixels + pixels,
      });
    }
  }

  /** Of a task, or of a call after all the tasks. */
  ticksAt(place) {
    return this.slots[2 * place] + (this.withWaiting ? this.slots[2 * place + 1] : 0);
  }

  /** Fills in `tasks` and `routines`. A recursion counts once in a routine's total. */
  sumUp() {
    const { run } = this,
      { calls, figures } = run;
    this.tasks = figures.tasks.map((task, index) => ({ task, index, busy: 0, waiting: 0 }));
    run.taskOfPlace.forEach((task, place) => {
      this.tasks[task].busy += this.slots[2 * place];
      this.tasks[task].waiting += this.slots[2 * place + 1];
    });
    this.busy = this.tasks.reduce((sum, { busy }) => sum + busy, 0);
    this.totals = calls.map((_, call) => this.ticksAt(this.taskCount + call));
    this.routines = figures.functions.map((routine, index) => ({ routine, index, self: 0, total: 0, waiting: 0 }));
    calls.forEach(({ routine }, call) => {
      this.routines[routine].waiting += this.slots[2 * (this.taskCount + call) + 1];
    });
    for (let call = calls.length - 1; call >= 0; call--) {
      if (!this.totals[call]) continue;
      const { parent, routine } = calls[call];
      this.routines[routine].self += this.ticksAt(this.taskCount + call);
      if (!this.isRecursive(call)) this.routines[routine].total += this.totals[call];
      if (parent >= 0) this.totals[parent] += this.totals[call];
    }
  }

  isRecursive(call) {
    const { calls } = this.run;
    for (let above = calls[call].parent; above >= 0; above = calls[above].parent) {
      if (calls[above].routine === calls[call].routine) return true;
    }
    return false;
  }

  /** Pairs of a routine's index and ticks, most first: those that call a routine, and those it calls. */
  neighbours(routine) {
    const { calls } = this.run,
      callers = new Map(),
      callees = new Map();
    const add = (sums, other, call) => sums.set(other, (sums.get(other) ?? 0) + this.totals[call]);
    calls.forEach((node, call) => {
      const above = calls[node.parent]?.routine;
      if (!this.totals[call] || above == null || above === node.routine) return;
      if (node.routine === routine) add(callers, above, call);
      if (above === routine) add(callees, node.routine, call);
    });
    const ranked = (sums) => [...sums].sort((a, b) => b[1] - a[1]);
    return { callers: ranked(callers), callees: ranked(callees) };
  }
}
