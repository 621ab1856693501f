// The selection's flame graph.
import { byId } from './dom.js';
import { Branch, Flame, hangCalls } from './flame.js';
import { GREY } from './run.js';
import { isFound, percent, where } from './words.js';

export function chooseRoutine(state, index, reveals = false) {
  state.go({ routine: state.run.figures.functions[index].name, file: null });
  if (reveals) byId('annotated').scrollIntoView({ block: 'nearest' });
}

/** What the figures of a selection are, in a sentence or two. */
export function sayScope(state) {
  const { costs } = state;
  return `${state.scope}, ${costs.withWaiting ? 'with' : 'without'} waiting.${
    costs.isCut ? ' The page has only the main routines here, and their own time includes their small calls.' : ''
  }`;
}

export function showFlame(state) {
  const { run } = state,
    { tasks, functions } = run.figures;
  let root = null;
  const flame = new Flame(byId('flame'), {
    colour: ({ task, routine }, row) =>
      routine == null
        ? (run.colours[task] ?? GREY)
        : `color-mix(in srgb, ${run.colours[task]} ${row % 2 ? 76 : 62}%, white)`,
    describe: ({ name, ticks, routine }) => [
      name,
      `${run.time(ticks)}, ${percent(ticks / root.ticks)}`,
      routine != null && where(functions[routine]),
    ],
    isDim: ({ name, routine }) => state.values.find && !isFound(functions[routine] ?? { name }, state.values.find),
    pick: ({ path, routine }) => state.go({ zoom: path.join('\n'), routine: functions[routine]?.name, file: null }),
  });
  state.follow(['select', 'waiting'], () => {
    root = new Branch('all tasks', null);
    const branches = [
      ...tasks.map(({ name }, task) => root.child(name, { task })),
      ...hangCalls(root, run.figures, run.calls),
    ];
    branches.forEach((branch, place) => branch.add('ticks', state.costs.ticksAt(place)));
    byId('flame-hint').textContent =
      `${sayScope(state)} ${root.ticks ? 'Choose a box for its code and its callers.' : 'It was all waiting.'}`;
  });
  state.follow(['select', 'waiting', 'zoom', 'find'], () =>
    flame.draw(root.follow(state.values.zoom?.split('\n') ?? [], 'ticks'), 'ticks'),
  );
}
