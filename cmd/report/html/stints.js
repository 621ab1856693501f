// Which call was innermost at each moment of a stretch. timeline.h describes the keys.
import { firstAfter } from './track.js';
import { Varints } from './varints.js';

const STINT = { SWITCH: 1, WAIT: 2, SPRITE: 3 };

/** Parallel lists. A stint's `calls` entry is where it is on the stack, and its `slots` entry is
 * where its time is counted, as in digest.h; a switch makes the two differ. */
export class Stints {
  constructor(run, from, base64) {
    Object.assign(this, { times: [from], calls: [], slots: [], cycles: [], sprites: [] });
    const numbers = new Varints(base64),
      taskCount = run.figures.tasks.length;
    for (let tick = from; !numbers.isOver;) {
      const key = numbers.next(),
        ticks = numbers.next(),
        cycles = numbers.next(),
        kind = key & 3;
      if (kind === STINT.SPRITE) {
        this.sprites.push({ tick, address: key >> 3, ticks, pixels: cycles });
        continue;
      }
      const [call, twin = call] = run.callsOfContext[key >> 3];
      tick += ticks;
      this.times.push(tick);
      this.calls.push(call);
      this.slots.push(2 * (taskCount + (kind === STINT.SWITCH ? twin : call)) + Number(kind === STINT.WAIT));
      this.cycles.push(cycles);
    }
  }

  get length() {
    return this.calls.length;
  }

  after(tick) {
    return firstAfter(this.length, (index) => this.times[index + 1], tick);
  }
}
