// What holds for the whole run: the headline figures, alerts, budgets and worst cases.
import { addAlert, addTile, addTip, byId, make } from './dom.js';
import { Table } from './table.js';
import { describeSelection } from './timeline.js';
import { count, decimal, highest, many, percent, sayAmount, sayBrokenBudget, sayCall } from './words.js';

export function showHeader({ run }) {
  const { program, frames, run: whole } = run.figures;
  document.title = `${program.file} – qprof`;
  byId('program').textContent = program.file;
  byId('about').textContent = [
    program.machine,
    frames && run.time(whole.ticks),
    frames && many(frames.count, 'frame'),
    many(whole.cycles, 'cycle'),
  ]
    .filter(Boolean)
    .join(' · ');
}

/** The words of a link to a case: its picture, its frame or its cycle. */
function sayMoment(found, { frame }) {
  const [unit, number] = found.select.split(':');
  if (unit !== 'case') return `${unit} ${number}`;
  return frame == null ? `cycle ${count(found.tick)}` : `in frame ${frame}`;
}

export function showAlerts({ run: { figures }, cases }, goTo) {
  const { run, notes, budgets, hazards } = figures;
  if (run.error) addAlert('bad', 'Failed', run.error, goTo('the last moment', cases.failure));
  if (run.backtrace.length) addAlert('bad', 'At', run.backtrace.map(sayCall).join(', from '));
  notes.forEach(({ message }, index) =>
    addAlert('warning', 'Note', message, cases.notes[index] && goTo('from here', cases.notes[index])),
  );
  if (run.stop === 'interrupted') addAlert('warning', 'Cut short', 'This is the run so far.');
  budgets.forEach((budget, index) => {
    const found = cases.budgets[index];
    if (!budget.ok)
      addAlert(
        'bad',
        'Budget broken',
        sayBrokenBudget(figures, budget),
        found && goTo(sayMoment(found, budget), found),
      );
  });
  hazards.forEach(({ kind, message, count: times, first, advice }, index) =>
    addAlert(
      'warning',
      kind,
      `${message} (${many(times, 'time')}, first at ${first.place} in ${first.task}). ` +
        (hazards[index - 1]?.advice === advice ? '' : advice),
      goTo(sayMoment(cases.hazards[index], first), cases.hazards[index]),
    ),
  );
}

function showSchedulerTiles(run) {
  const { switches, queues, frames } = run.figures,
    cost = switches.cost_cycles;
  if (cost) {
    const range = cost.min === cost.max ? 'every time' : `from ${count(cost.min)} to ${count(cost.max)}`;
    addTile(
      'Context switch',
      `${decimal(cost.mean)} cycles`,
      frames ? `${run.time(switches.cost_ticks.mean)}; ${range}` : range,
    );
    addTile('Switch overhead', percent(switches.share), many(switches.count, 'switch', 'switches'));
  } else {
    addTile('Context switch', 'none', 'only one thread ran');
  }
  const queue = highest(
    queues.filter(({ latency_ticks: latency }) => latency),
    ({ latency_ticks: latency }) => latency.max,
  );
  if (queue)
    addTile(
      `Queue latency: ${queue.name}`,
      run.time(queue.latency_ticks.mean),
      `mean; at most ${run.time(queue.latency_ticks.max)}`,
    );
  else addTile('Queue latency', '–', queues.length ? 'no job was dispatched' : 'no queue was found');
}

export function showTiles({ run }) {
  const { pictures, frames, budgets, hazards } = run.figures,
    kept = budgets.filter(({ ok }) => ok).length;
  if (pictures?.count) {
    addTile(
      'Pictures',
      `${decimal(pictures.rate)} a second`,
      `${count(pictures.late)} of ${count(pictures.count)} late`,
      pictures.late ? 'warning' : '',
    );
  }
  showSchedulerTiles(run);
  if (frames?.busy_ticks) {
    addTile(
      'Frames busy',
      percent(frames.busy_share),
      `${count(frames.missed)} of ${count(frames.count)} missed`,
      frames.missed ? 'warning' : '',
    );
  }
  addTile('Hazards', hazards.length ? count(hazards.length) : 'none', '', hazards.length ? 'warning' : 'good');
  if (budgets.length)
    addTile('Budgets', `${kept} of ${budgets.length} kept`, '', kept < budgets.length ? 'bad' : 'good');
}

export function showBudgets({ run: { figures }, cases }, goTo) {
  byId('budget-list').hidden = !figures.budgets.length;
  new Table(byId('budgets'), [
    { title: 'Metric', isText: true, value: ({ metric }) => metric },
    { title: 'Value', cell: ({ value, unit }) => sayAmount(figures, value, unit) },
    { title: 'Limit', cell: ({ relation, limit, unit }) => `${relation} ${sayAmount(figures, limit, unit)}` },
    {
      title: 'Verdict',
      isText: true,
      value: ({ ok }) => String(ok),
      cell: ({ ok }) => make('b', { className: ok ? 'good' : 'bad' }, ok ? 'kept' : 'broken'),
    },
    { title: 'Worst', isText: true, cell: ({ found, frame }) => found && goTo(sayMoment(found, { frame }), found) },
  ]).show(figures.budgets.map((budget, index) => ({ ...budget, found: cases.budgets[index] })));
}

export function showWorstCases(state) {
  const { worst } = state.cases,
    list = byId('worst-cases');
  const buttons = worst.map(({ title, amount, select }) =>
    addTip(make('button', { onclick: () => state.select(select) }, `${title}: ${amount}`), () =>
      describeSelection(state, select),
    ),
  );
  list.hidden = !worst.length;
  list.append(make('small', null, 'Go to the worst'), ...buttons);
  state.follow(['select'], () =>
    buttons.forEach((button, index) => button.classList.toggle('chosen', worst[index].select === state.values.select)),
  );
}
