// Two runs' busy time in one tree, with tasks and routines matched by name.
import { Branch, hangCalls, readCalls } from './flame.js';
import { count, decimal, sayTime } from './words.js';

export const SIDES = ['before', 'after'];

export class Difference {
  /** Saved reports have no calls, so their tree is flat; and a baseline has only cycles. Figures are
   * for one picture where both runs have pictures, so that a slower game does not look cheaper. */
  constructor(data) {
    const all = (test) => SIDES.every((side) => test(data[side]));
    this.figures = data.after.figures;
    this.hasCalls = all(({ calls }) => calls);
    this.inTicks = all(({ figures }) => figures.functions.every((routine) => 'self_ticks' in routine));
    this.perPicture = all(({ figures }) => figures.pictures?.count > 2);
    this.root = new Branch(this.hasCalls ? 'all tasks' : 'all routines', null);
    this.routines = new Map();
    for (const side of SIDES) this.addSide(side, data[side]);
  }

  addSide(side, { figures, calls }) {
    const divisor = this.perPicture ? figures.pictures.count : 1;
    for (const routine of figures.functions) {
      const busy = this.inTicks ? routine.self_ticks - routine.wait_ticks : !routine.wait_ticks && routine.self_cycles;
      const { name } = routine,
        sum = this.routines.get(name) ?? { name, before: 0, after: 0 };
      this.routines.set(name, { ...sum, routine, [side]: busy / divisor, [`${side}Call`]: routine.call_cycles?.mean });
      if (!this.hasCalls) this.root.child(name).add(side, busy / divisor);
    }
    if (!this.hasCalls) return;
    const nodes = readCalls(calls);
    hangCalls(this.root, figures, nodes).forEach((branch, index) => branch.add(side, nodes[index].work / divisor));
  }

  say(amount) {
    return this.inTicks ? sayTime(this.figures, amount) : `${(amount < 100 ? decimal : count)(amount)} cycles`;
  }

  sayChange({ before = 0, after = 0 }) {
    return before === after ? 'same' : `${after > before ? '+' : '−'}${this.say(Math.abs(after - before))}`;
  }

  get scope() {
    const measure = this.inTicks ? 'Busy time' : 'Cycles, without the routines that wait,';
    return `${measure} ${this.perPicture ? 'for each picture' : 'in the whole run'}.`;
  }
}
