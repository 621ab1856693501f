// The data that html.c writes, unpacked, with the ways of showing its times and tasks.
import { readCalls } from './flame.js';
import { unpackSpans } from './spans.js';
import { Stints } from './stints.js';
import { joinPictures, unpackDigest, unpackFrames } from './stretches.js';
import { indexAt } from './track.js';
import { sayTime } from './words.js';

export const GREY = '#a3abb8';

/** Each hue is a golden angle on from the last, so that none comes twice. */
const colourOfRank = (rank) =>
  `hsl(${(215 + rank * 137.508) % 360} ${[78, 62, 70][rank % 3]}% ${[66, 58, 74][rank % 3]}%)`;

export class Run {
  constructor({ figures, histograms, command, code, missing, screen, closeups, ...packed }) {
    Object.assign(this, { figures, histograms, command, code, missing, screen, closeups });
    this.ticks = Math.max(figures.run.ticks, 1);
    this.calls = readCalls(packed.calls);
    this.callsOfContext = [];
    this.calls.forEach(({ context }, index) => (this.callsOfContext[context] ??= []).push(index));
    this.digest = unpackDigest(packed.digest);
    this.stretches = this.digest.stretches;
    for (const [from, , base64] of packed.stints) this.stretches[indexAt(this.stretches, from)].packed = base64;
    this.frames = unpackFrames(packed.frames);
    this.pictures = joinPictures(this.stretches, figures.frames?.picture_interval ?? 1);
    this.spans = unpackSpans(packed.chunks, figures);
    this.describeTasks();
  }

  describeTasks() {
    const { tasks } = this.figures,
      busy = (task) => tasks[task].ticks - tasks[task].wait_ticks;
    this.ranked = [...tasks.keys()].sort((a, b) => busy(b) - busy(a));
    this.colours = tasks.map(({ kind }) => (kind === 'boot' ? '#c4b8a5' : GREY));
    this.ranked
      .filter((task) => !['idle', 'boot'].includes(tasks[task].kind))
      .forEach((task, rank) => {
        this.colours[task] = colourOfRank(rank);
      });
    this.isForeground = tasks.map(() => false);
    for (const { task, isBackground } of this.calls) this.isForeground[task] ||= !isBackground;
    this.taskOfPlace = [...tasks.keys(), ...this.calls.map(({ task }) => task)];
  }

  taskName(task) {
    return this.figures.tasks[task].name;
  }

  routineOf(call) {
    return this.figures.functions[this.calls[call].routine];
  }

  time(ticks, step) {
    return sayTime(this.figures, ticks, step);
  }

  /** Null if the page has none for that stretch. */
  stintsOf(stretch) {
    if (stretch?.packed) stretch.stints ??= new Stints(this, stretch.from, stretch.packed);
    return stretch?.stints ?? null;
  }

  /** A call's callers from the outermost, and then itself. */
  stackOf(call) {
    const node = this.calls[call];
    node.stack ??= node.parent < 0 ? [call] : [...this.stackOf(node.parent), call];
    return node.stack;
  }

  /** Each task's busy ticks in a stretch. */
  loadOf({ first, last }) {
    const { slots, ticks } = this.digest,
      load = new Float64Array(this.figures.tasks.length);
    for (let i = first; i < last; i++) if (slots[i] % 2 === 0) load[this.taskOfPlace[slots[i] >> 1]] += ticks[i];
    return load;
  }
}
