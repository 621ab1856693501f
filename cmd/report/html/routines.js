// The selection's tables of routines, tasks and sprites.
import { byId, link, meter, swatched } from './dom.js';
import { chooseRoutine, sayScope } from './profile.js';
import { Table } from './table.js';
import { count, hex, isFound, percent, where } from './words.js';

const BY_SELF = 2;

const timeColumn = (run, title, value) => ({
  title,
  value,
  cell: (item) => (value(item) ? run.time(value(item)) : ''),
});

function shareColumns(state, value, colour) {
  const share = (item) => value(item) / (state.costs.to - state.costs.from);
  return [
    { title: 'Share', cell: (item) => percent(share(item)) },
    { title: '', cell: (item) => meter(share(item), colour(item)) },
  ];
}

export function showRoutines(state) {
  const { run } = state;
  const table = new Table(
    byId('routines'),
    [
      {
        title: 'Routine',
        isText: true,
        value: ({ routine }) => routine.name,
        cell: ({ routine, index }) => link(routine.name, () => chooseRoutine(state, index, true)),
      },
      timeColumn(run, 'Self', ({ self }) => self),
      ...shareColumns(
        state,
        ({ self }) => self,
        () => 'var(--accent)',
      ),
      timeColumn(run, 'Total', ({ total }) => total),
      { title: 'Calls', value: ({ routine }) => routine.calls },
      { title: 'Mean cycles', value: ({ routine }) => routine.call_cycles?.mean },
      { title: 'Most', value: ({ routine }) => routine.call_cycles?.max },
      { title: 'Where', isText: true, value: ({ routine }) => where(routine) },
    ],
    BY_SELF,
    (sort) => state.go({ sort }),
  );
  state.follow(['select', 'waiting', 'find', 'sort', 'routine'], () => {
    const {
      costs,
      chosen,
      values: { find = '', sort },
    } = state;
    const found = costs.routines.filter(({ routine }) => isFound(routine, find));
    const elsewhere = `No match in this selection; the whole run has ${count(found.length)}.`;
    table.order = Number(sort) || BY_SELF;
    table.show(
      found.filter(({ total }) => total || costs.isWhole),
      { chosen, whenEmpty: !found.length ? 'No match.' : find ? elsewhere : 'None did any work.' },
    );
    byId('routines-hint').textContent =
      `${sayScope(state)}${costs.isWhole ? '' : " Calls and cycles are the whole run's."}`;
  });
}

export function showTasks(state, goTo) {
  const {
    run,
    cases: { worstRuns },
  } = state;
  const table = new Table(
    byId('tasks'),
    [
      {
        title: 'Task',
        isText: true,
        value: ({ task }) => task.name,
        cell: ({ task, index }) => swatched(run.colours[index], task.name),
      },
      timeColumn(run, 'Busy', ({ busy }) => busy),
      ...shareColumns(
        state,
        ({ busy }) => busy,
        ({ index }) => run.colours[index],
      ),
      timeColumn(run, 'Waiting', ({ waiting }) => waiting),
      { title: 'Kind', isText: true, value: ({ task }) => task.kind },
      { title: 'Runs', value: ({ task }) => task.runs || null },
      { title: 'Mean cycles', value: ({ task }) => task.run_cycles?.mean },
      {
        title: 'Most',
        value: ({ task }) => task.run_cycles?.max,
        cell: ({ task, index }) => worstRuns[index] && goTo(count(task.run_cycles.max), worstRuns[index]),
      },
      { title: 'Stack', value: ({ task }) => task.stack_bytes },
    ],
    BY_SELF,
  );
  state.follow(['select'], () => {
    const { costs } = state;
    table.show(costs.tasks.filter(({ busy, waiting }) => busy || waiting || costs.isWhole));
    byId('tasks-hint').textContent =
      `${state.scope}.${costs.isWhole ? '' : " Runs, cycles and stack are the whole run's."}`;
  });
}

export function showSprites(state) {
  const { run } = state,
    { sprites = [] } = run.figures,
    known = new Map(sprites.map((sprite) => [sprite.address, sprite]));
  byId('drawn').hidden = !sprites.length;
  const table = new Table(
    byId('sprites'),
    [
      { title: 'Control block', isText: true, value: ({ address }) => known.get(address)?.name ?? hex(address) },
      timeColumn(run, "Suzy's time", ({ ticks }) => ticks),
      { title: 'Draws', value: ({ draws }) => draws },
      { title: 'Pixels', value: ({ pixels }) => pixels },
      {
        title: 'Drawn from',
        isText: true,
        value: ({ address }) => (known.get(address)?.file ? where(known.get(address)) : ''),
      },
    ],
    BY_SELF,
  );
  state.follow(['select'], () => {
    const { costs } = state;
    table.show(costs.sprites ? [...costs.sprites.values()] : sprites, { whenEmpty: 'None was drawn.' });
    byId('sprites-hint').textContent =
      costs.sprites || costs.isWhole
        ? `${state.scope}.`
        : 'The whole run, since the page does not hold this selection sprite by sprite.';
  });
}
