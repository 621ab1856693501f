// A tree of tasks and their calls, and the flame graph that draws it downwards.
import { addTip, make, onKeys } from './dom.js';

const BOX_HEIGHT = 20,
  THINNEST_BOX = 0.002;

export class Branch {
  /** `fields` are the caller's own. */
  constructor(name, parent, fields) {
    Object.assign(this, fields, { name, parent, children: new Map() });
  }

  child(name, fields) {
    if (!this.children.has(name)) this.children.set(name, new Branch(name, this, fields));
    return this.children.get(name);
  }

  /** Adds to a measure here and in all that lies above. */
  add(measure, amount) {
    if (!amount) return;
    for (let branch = this; branch; branch = branch.parent) branch[measure] = (branch[measure] ?? 0) + amount;
  }

  get path() {
    return this.parent ? [...this.parent.path, this.name] : [];
  }

  /** As far along a path as there is anything of a measure. */
  follow([name, ...rest], measure) {
    const child = this.children.get(name);
    return child?.[measure] ? child.follow(rest, measure) : this;
  }
}

/** The rows that html_data.c writes, as objects. */
export function readCalls(rows) {
  return rows.map(([parent, routine, task, context, work, wait, isBackground]) => ({
    parent,
    routine,
    task,
    context,
    work,
    wait,
    isBackground,
  }));
}

/** Hangs each call below its caller, or else below its task. Returns the branch of each. */
export function hangCalls(root, { tasks, functions }, calls) {
  const branches = [];
  for (const { parent, routine, task } of calls) {
    const above = calls[parent]?.task === task ? branches[parent] : root.child(tasks[task].name, { task });
    branches.push(above.child(functions[routine].name, { task, routine }));
  }
  return branches;
}

export class Flame {
  /** `look` has `colour`, `describe`, `isDim` and `pick`, which each take a branch. */
  constructor(element, look) {
    Object.assign(this, { element, look, boxes: [] });
    const move =
      (choose) =>
      ({ target }) => {
        const box = this.boxes.find(({ button }) => button === target);
        choose(
          box,
          this.boxes.filter(({ row }) => row === box.row),
        )?.button.focus();
      };
    onKeys(element, {
      ArrowUp: move((box) => this.boxes.find(({ branch }) => branch === box.branch.parent)),
      ArrowDown: move((box) => this.boxes.find(({ branch }) => branch.parent === box.branch)),
      ArrowLeft: move((box, row) => row[row.indexOf(box) - 1]),
      ArrowRight: move((box, row) => row[row.indexOf(box) + 1]),
    });
  }

  addBox(branch, row, left, width) {
    const { colour, describe, isDim, pick } = this.look;
    const style = {
      top: `${row * BOX_HEIGHT}px`,
      left: `${100 * left}%`,
      width: `${100 * width}%`,
      background: colour(branch, row),
    };
    const className = isDim(branch) ? 'dim' : '';
    const button = make('button', { style, className, tabIndex: -1, onclick: () => pick(branch) }, branch.name);
    this.boxes.push({ branch, row, button: addTip(button, () => describe(branch)) });
  }

  /** Gives `focus` the whole width, below its callers. */
  draw(focus, measure) {
    const size = (branch) => branch[measure] ?? 0,
      hadFocus = this.element.contains(document.activeElement);
    const descend = (branch, row, left) => {
      const width = size(branch) / size(focus);
      if (!(width >= THINNEST_BOX)) return;
      this.addBox(branch, row, left, width);
      let edge = left;
      for (const child of [...branch.children.values()].sort((a, b) => size(b) - size(a))) {
        descend(child, row + 1, edge);
        edge += size(child) / size(focus);
      }
    };
    const callers = [];
    for (let branch = focus.parent; branch; branch = branch.parent) callers.unshift(branch);
    this.boxes = [];
    callers.forEach((branch, row) => this.addBox(branch, row, 0, 1));
    descend(focus, callers.length, 0);
    this.element.replaceChildren(...this.boxes.map(({ button }) => button));
    this.element.style.height = `${(Math.max(-1, ...this.boxes.map(({ row }) => row)) + 1) * BOX_HEIGHT}px`;
    const entry = this.boxes[callers.length]?.button;
    entry?.removeAttribute('tabindex');
    if (hadFocus) entry?.focus({ preventScroll: true });
  }
}
