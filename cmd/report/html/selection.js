// Turns the text that names a selection, such as `picture:142`, into its `from` and `to`, its
// `title` and the `facts` that tips and the details show.
import { firstAfter, indexAt } from './track.js';
import { hex, many, where } from './words.js';

function findNumbered(list, number) {
  const found = list[firstAfter(list.length, (index) => list[index].number, number - 1)];
  return found?.number === number ? found : null;
}

/** Follows a call outwards from one of its stints, past the time that other stacks had. */
function followCall(run, call, tick, direction) {
  const depth = run.stackOf(call).length - 1,
    [root] = run.stackOf(call);
  let edge = tick,
    cycles = 0;
  for (let index = indexAt(run.stretches, tick), isFirst = true; ; index += direction, isFirst = false) {
    const stints = run.stintsOf(run.stretches[index]);
    if (!stints) return { edge, cycles, isOpen: true };
    const start = isFirst ? stints.after(tick) + Math.min(direction, 0) : direction > 0 ? 0 : stints.length - 1;
    if (isFirst) edge = stints.times[stints.after(tick)];
    for (let i = start; i >= 0 && i < stints.length; i += direction) {
      const stack = run.stackOf(stints.calls[i]);
      if (stack[depth] === call) {
        edge = stints.times[i + Math.max(direction, 0)];
        cycles += stints.cycles[i];
      } else if (stack[0] === root || run.figures.tasks[run.calls[root].task].kind === 'interrupt') {
        return { edge, cycles, isOpen: false };
      }
    }
  }
}

function spanAt(track, tick, describe) {
  const index = track?.after(tick);
  if (!(track?.starts[index] <= tick)) return null;
  return { from: track.starts[index], to: track.ends[index], ...describe(index, many(track.cycles[index], 'cycle')) };
}

/** By the first word of a selection's text. Each takes the numbers that follow, and may give null. */
const SELECTORS = {
  picture({ run }, number) {
    const picture = findNumbered(run.pictures, number);
    if (!picture) return null;
    const isOpen = picture.to === run.ticks && run.figures.pictures.open_ticks > 0;
    const ending = isOpen ? 'The run ended in it.' : `It took ${many(picture.frames, 'frame')}.`;
    return {
      ...picture,
      unit: 'picture',
      title: `Picture ${number}${picture.isLate ? ' (late)' : ''}`,
      facts: [`${run.time(picture.work)} of work. ${ending}`],
    };
  },

  frame({ run }, number) {
    const frame = findNumbered(run.frames, number);
    return frame && { ...frame, unit: 'frame', title: `Frame ${number}${frame.isLate ? ' (missed)' : ''}`, facts: [] };
  },

  range({ run }, from, to) {
    return from >= 0 && from < to && to <= run.ticks
      ? { from, to, title: `Range of ${run.time(to - from)}`, facts: [] }
      : null;
  },

  case: ({ cases }, index) => cases.list[index],

  call({ run }, call, tick) {
    if (!run.calls[call] || !run.stintsOf(run.stretches[indexAt(run.stretches, tick)])) return null;
    const before = followCall(run, call, tick, -1),
      after = followCall(run, call, tick, 1),
      routine = run.routineOf(call);
    const cycles = many(before.cycles + after.cycles, 'cycle');
    return {
      from: before.edge,
      to: after.edge,
      routine,
      title: `Call of ${routine.name}`,
      facts: [
        before.isOpen || after.isOpen
          ? `${cycles} in the part of it that this page holds.`
          : `${cycles}, with what it calls.`,
        `In ${run.taskName(run.calls[call].task)}; ${where(routine)}`,
      ],
    };
  },

  task({ run }, task, tick) {
    const { tasks, posts } = run.spans;
    return spanAt(tasks[task], tick, (index, cycles) => {
      const start = tasks[task].starts[index],
        post = posts.after(start - 1);
      return {
        title: run.taskName(task),
        facts: [
          cycles,
          posts.ends[post] === start &&
            `posted by ${run.taskName(posts.others[post])} ${run.time(start - posts.starts[post])} before`,
        ],
      };
    });
  },

  switch({ run }, tick) {
    const { switches } = run.spans;
    return spanAt(switches, tick, (index, cycles) => ({
      title: `${run.taskName(switches.others[index])} → ${run.taskName(switches.tasks[index])}`,
      facts: [cycles],
    }));
  },

  suzy({ run }, tick) {
    const { suzy } = run.spans;
    return spanAt(suzy, tick, (index) => ({ title: `Suzy draws for ${run.taskName(suzy.tasks[index])}`, facts: [] }));
  },

  zone({ run }, zone, tick) {
    return spanAt(run.spans.zones[zone], tick, (_, cycles) => ({
      title: `Zone ${run.figures.zones[zone].name}`,
      facts: [cycles],
    }));
  },

  change({ run }, cell, index) {
    const watch = run.figures.watches[cell],
      change = watch?.changes[index];
    if (!change) return null;
    const { tick, value, by, sprite, place, task } = change;
    const author = by === 'suzy' ? `Suzy, drawing ${sprite}` : by === 'cpu' ? place : 'the machine';
    return {
      from: tick,
      to: tick,
      title: `${watch.name} = ${value} (${hex(value)})`,
      facts: [`Written by ${author} in ${task}.`, change.file && where(change)],
    };
  },
};

/** Null if the text names nothing in this run. `world` has the `run` and its `cases`. */
export function readSelection(world, text) {
  const [kind, ...numbers] = (text ?? '').split(':');
  return Object.hasOwn(SELECTORS, kind) ? (SELECTORS[kind](world, ...numbers.map(Number)) ?? null) : null;
}

/** A stretch is selected as its picture or its frame, if it is one. */
export function nameStretch(run, { from, to }) {
  const [picture, frame] = [run.pictures, run.frames].map((list) => list[indexAt(list, from)]);
  if (picture?.from === from && picture.to === to) return `picture:${picture.number}`;
  if (frame?.from <= from && frame.to >= to) return `frame:${frame.number}`;
  return picture?.from <= from ? `picture:${picture.number}` : `range:${from}:${to}`;
}
