// The headline figures, alerts, tasks, budgets and worst cases.

const highest = (list, value) =>
  list.reduce((best, item) => (value(item) > (best ? value(best) : -1) ? item : best), null);

function budgetAmount(budget, value) {
  if (value == null) return 'not measured';
  if (budget.unit === 'share') return `${+(100 * value).toFixed(4)}%`;
  return value.toLocaleString('en') + (budget.unit === 'count' ? '' : ` ${budget.unit}`);
}

/** A link to a moment on the timeline, or null if the record has none. */
function momentLink(timeline, record) {
  if (record.tick == null) return null;
  return link(record.frame == null ? `cycle ${count(record.tick)}` : `frame ${record.frame}`,
    () => timeline.goTo(record.tick, record.unit === 'ticks' ? record.value : 0));
}

function showHeader(run) {
  const { program, frames, run: whole } = run.figures;
  document.title = `${program.file} – qprof`;
  byId('program').textContent = program.file;
  byId('about').textContent = [program.machine, frames && run.time(whole.ticks),
    frames && many(frames.count, 'frame', 'frames'), many(whole.cycles, 'cycle', 'cycles')]
    .filter(Boolean).join(' · ');
}

function showAlerts({ figures: { run, notes, budgets, hazards } }, timeline) {
  const alert = (tone, title, text, record) => byId('alerts').append(
    make('div', { className: `alert ${tone}` }, make('b', null, title), make('span', null, text),
      record && momentLink(timeline, record)));
  if (run.error) alert('bad', 'Failed', run.error);
  if (run.backtrace.length) {
    alert('bad', 'At', run.backtrace.map(({ name, file, line }) => (file ? `${name} (${file}:${line})` : name)).join(', from '));
  }
  for (const { message } of notes) alert('warning', 'Note', message);
  if (run.stop === 'interrupted') alert('warning', 'Cut short', 'This is the run so far.');
  for (const budget of budgets.filter(({ ok }) => !ok)) {
    alert('bad', 'Budget broken', `${budget.path ?? budget.metric} is ${budgetAmount(budget, budget.value)}, ` +
      `and must be ${budget.relation} ${budgetAmount(budget, budget.limit)}.${budget.doubt ? ' The figure is in doubt.' : ''}`, budget);
  }
  for (const [index, { kind, message, count: times, first, advice }] of hazards.entries()) {
    alert('warning', kind, `${message} (${many(times, 'time', 'times')}, first at ${first.place} ` +
      `in ${first.task}). ${hazards[index - 1]?.kind === kind ? '' : advice}`, first);
  }
}

function showTiles(run) {
  const { switches, queues, frames, budgets, hazards } = run.figures;
  const tile = (title, value, detail, className = '') => byId('tiles').append(
    make('div', { className: 'tile' }, make('small', null, title), make('b', { className }, value),
      make('small', null, detail)));
  const cost = switches.cost_cycles;
  if (cost) {
    const range = cost.min === cost.max ? 'every time' : `from ${count(cost.min)} to ${count(cost.max)}`;
    tile('Context switch', `${decimal(cost.mean)} cycles`,
      run.isLynx ? `${run.time(switches.cost_ticks.mean)}; ${range}` : range);
    tile('Switch overhead', percent(switches.share), many(switches.count, 'switch', 'switches'));
  } else {
    tile('Context switch', 'none', 'the program stayed on one stack');
  }
  const queue = highest(queues, ({ latency_ticks: latency }) => latency?.max ?? -1);
  if (queue) {
    tile(`Queue latency: ${queue.name}`, run.time(queue.latency_ticks.mean),
      `mean; at most ${run.time(queue.latency_ticks.max)}`);
  } else {
    tile('Queue latency', '–', queues.length ? 'no job was dispatched' : 'no queue was found');
  }
  if (frames?.busy_ticks) {
    tile('Frames busy', percent(frames.busy_share), `${count(frames.missed)} of ${count(frames.count)} missed`,
      frames.missed ? 'warning' : '');
  }
  tile('Hazards', hazards.length ? count(hazards.length) : 'none', '', hazards.length ? 'warning' : 'good');
  const kept = budgets.filter(({ ok }) => ok).length;
  if (budgets.length) tile('Budgets', `${kept} of ${budgets.length} kept`, '', kept < budgets.length ? 'bad' : 'good');
}

function showTasks(run, timeline) {
  const rows = run.ranked.map((index) => {
    const task = run.figures.tasks[index], share = busyTicks(task) / run.ticks, colour = run.colours[index];
    const { run_cycles: cycles, worst_run: worst } = task;
    const span = () => (run.isLynx ? task.run_ticks.max : cycles.max);
    return [
      make('span', null, make('i', { className: 'swatch', style: { background: colour } }), task.name),
      task.kind, percent(share), meter(share, colour), task.wait_ticks ? percent(task.wait_ticks / run.ticks) : '',
      count(task.runs || null), count(cycles?.mean),
      worst && cycles ? link(count(cycles.max), () => timeline.goTo(worst.tick, span())) : '', count(task.stack_bytes)];
  });
  fillTable(byId('tasks'), ['Task', 'Kind', '>Busy', '', '>Waiting', '>Runs', '>Cycles/run', '>Max', '>Stack'], rows);
}

function showBudgets({ figures: { budgets } }, timeline) {
  byId('budget-list').hidden = !budgets.length;
  fillTable(byId('budgets'), ['Metric', '>Value', '', '>Limit', 'Verdict', 'Worst'], budgets.map((budget) => [
    budget.metric, budgetAmount(budget, budget.value), budget.relation, budgetAmount(budget, budget.limit),
    make('b', { className: budget.ok ? 'good' : 'bad' }, budget.ok ? 'kept' : 'broken'),
    momentLink(timeline, budget)]));
}

function showWorstFrame(run, timeline) {
  const { frames } = run.figures, worst = run.worstFrame, section = byId('worst-frame');
  const isWorst = Boolean(worst && run.screenIsWorst), src = run.screen;
  section.hidden = !src;
  if (!src) return;
  section.append(
    make('div', { className: 'bar' }, make('h2', null, isWorst ? 'Worst frame' : 'Last screen'),
      isWorst ? link(`frame ${worst.frame}`, () => timeline.goTo(worst.tick, frames.period_ticks)) : null,
      isWorst && worst.missed ? make('b', { className: 'warning' }, 'missed') : null),
    make('img', { src, alt: 'The screen' }));
  if (!isWorst) return;
  section.append(fillTable(make('table'), ['Routine', '>Time'],
    worst.functions.slice(0, 5).map(({ name, ticks }) => [name, run.time(ticks)])));
}

function showWorstCases(run, timeline) {
  const { frames, switches, queues, tasks, interrupts, interrupts_off: off } = run.figures;
  const list = byId('worst-cases');
  const add = (name, record, ticks = record?.ticks, amount = run.time(ticks)) => {
    if (!record) return;
    const button = make('button', null, `${name}: ${amount}`);
    button.onclick = () => {
      list.querySelector('.chosen')?.classList.remove('chosen');
      button.classList.add('chosen');
      timeline.goTo(record.tick, ticks);
    };
    const holders = record.held_by?.slice(0, 8).map(({ task, ticks: held }) => `${task} ${run.time(held)}`);
    list.append(addTip(button, () => (holders?.length ? ['Meanwhile', ...holders] : record.place && [`From ${record.place}`])));
  };
  list.append(make('small', null, 'Go to the worst'));
  const frame = run.worstFrame;
  if (frame) add('frame', frame, frames.period_ticks, run.time(frame.busy_ticks));
  for (const other of frames?.worst.filter((entry) => entry.missed && entry !== frame) ?? []) {
    add('missed frame', other, frames.period_ticks, other.frame);
  }
  if (switches.worst) add('switch', switches.worst, switches.cost_ticks.max, `${count(switches.cost_cycles.max)} cycles`);
  for (const queue of queues) add(`wait in ${queue.name}`, queue.worst);
  for (const task of tasks) add(`wake-up of ${task.name}`, task.worst_wake);
  for (const source of interrupts) add(`${source.name} latency`, source.worst);
  add('time with interrupts off', off);
  list.hidden = list.children.length === 1;
}
