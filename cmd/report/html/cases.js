// The moments that the report singles out. Each has a `title`, a `tick` and the `select` that leads
// to it; one that is no picture or frame has its own `from`, `to` and `facts`.
import { indexAt } from './track.js';
import { count, many, sayBrokenBudget, sayCall } from './words.js';

const HISTOGRAM_TITLES = {
  switches: 'Switch cost',
  queues: 'Latency of',
  interrupts: 'Latency of',
  zones: 'Zone',
  frames: 'Busy time per frame',
  pictures: 'Work per picture',
  wake: 'Wake-up of',
  run: 'Cost per run of',
};

export function histogramTitle({ metric, name }) {
  const [section, , field] = metric.split('.');
  return `${HISTOGRAM_TITLES[section === 'tasks' ? field.split('_')[0] : section]} ${name ?? ''}`.trim();
}

/** Where a task that began at a tick had used up so many cycles or ticks; its spans may be apart. */
function endOfRun(track, tick, amount, inCycles) {
  let end = tick;
  for (let i = track.after(tick), left = amount; left > 0 && i < track.length; i++) {
    left -= inCycles ? track.cycles[i] : track.ends[i] - track.starts[i];
    end = track.ends[i];
  }
  return end;
}

export class Cases {
  constructor(run) {
    Object.assign(this, { run, list: [] });
    const { budgets, hazards, notes, tasks } = run.figures;
    this.worst = this.listWorst().filter(Boolean);
    this.budgets = budgets.map((budget) =>
      this.ofMetric(
        budget.ok ? `Highest ${budget.metric}` : 'Broken budget',
        budget.path ?? budget.metric,
        budget,
        budget.ok ? [] : [sayBrokenBudget(run.figures, budget)],
      ),
    );
    this.histograms = run.histograms.map((histogram) =>
      this.ofMetric(
        `Worst: ${histogramTitle(histogram)}`,
        histogram.metric.replace('*', () => histogram.name),
        { tick: histogram.tick, value: histogram.stats.max },
      ),
    );
    this.worstRuns = tasks.map(
      ({ name, worst_run: worst, run_cycles: cycles }) =>
        worst && cycles && this.ofMetric(`Longest run of ${name}`, `tasks.${name}.run_cycles.max`, worst),
    );
    this.hazards = hazards.map(({ kind, message, advice, first }) =>
      this.add(kind, first.tick, 0, [message, `First at ${first.place} in ${first.task}.`, advice]),
    );
    this.notes = notes.map(({ kind, message }) =>
      kind === 'pictures-stopped' && run.pictures.length
        ? this.add(kind, run.pictures.at(-1).from, 0, [message])
        : null,
    );
    this.failure = this.ofFailure();
    this.events = [...this.hazards, ...this.notes, this.failure].filter(Boolean);
  }

  add(title, tick, ticks, facts = []) {
    const found = {
      title,
      tick,
      from: tick,
      to: Math.min(tick + ticks, this.run.ticks),
      facts,
      select: `case:${this.list.length}`,
    };
    this.list.push(found);
    return found;
  }

  ofUnit(title, tick, unit) {
    const list = unit === 'frame' ? this.run.frames : this.run.pictures,
      found = list[indexAt(list, tick)];
    return found?.from <= tick ? { title, tick, select: `${unit}:${found.number}` } : null;
  }

  ofFailure() {
    const { error, backtrace, last_instructions: steps } = this.run.figures.run;
    if (!error) return null;
    const failure = this.add('Failure', this.run.figures.run.ticks, 0, [
      error,
      ...backtrace.map((call, depth) => `${depth ? 'from' : 'in'} ${sayCall(call)}`),
    ]);
    return Object.assign(failure, { steps });
  }

  /** The moment at which a metric had its highest `value`, or null. */
  ofMetric(title, path, { tick, value }, facts = []) {
    if (tick == null) return null;
    const { run } = this,
      { switches, tasks } = run.spans,
      [section] = path.split('.');
    const unit = { frames: 'frame', pictures: 'picture' }[section];
    if (unit || path.includes('.frame_ticks.'))
      return this.ofUnit(title, tick, unit ?? 'frame') ?? this.add(title, tick, 0, facts);
    if (section === 'switches')
      return this.add(title, tick, (switches.ends[switches.after(tick)] ?? tick) - tick, facts);
    const field = path.replace(/\.(min|mean|p50|p99)$/, '.max'),
      highest = field === path ? value : null;
    const task = run.figures.tasks.find(({ name }) => field.startsWith(`tasks.${name}.run_`));
    if (task) {
      const inCycles = field.endsWith('cycles.max'),
        most = task[inCycles ? 'run_cycles' : 'run_ticks'].max;
      const end = endOfRun(tasks[run.figures.tasks.indexOf(task)], tick, most, inCycles);
      return this.add(title, tick, end - tick, [
        ...facts,
        `One run of ${task.name}: ${inCycles ? many(most, 'cycle') : run.time(most)}.`,
      ]);
    }
    const same = this.list.find((other) => other.tick === tick && other.path === path.split('.', 2).join('.'));
    return this.add(title, tick, same ? same.to - tick : /ticks(\.max)?$/.test(path) ? highest : 0, [
      ...facts,
      ...(same?.facts ?? []),
    ]);
  }

  ofBlame(title, path, blame, facts = []) {
    if (!blame) return null;
    const holders = blame.held_by?.slice(0, 6).map(({ task, ticks }) => `${task} ${this.run.time(ticks)}`);
    const found = this.add(title, blame.tick, blame.ticks, [
      ...facts,
      holders?.length && `Meanwhile: ${holders.join(', ')}.`,
    ]);
    return Object.assign(found, { path, amount: this.run.time(blame.ticks) });
  }

  ofQueue({ name, worst, handlers }) {
    const job = handlers.find(({ latency_ticks: latency }) => latency?.max === worst?.ticks)?.name;
    return this.ofBlame(job ? `Wait of ${job} in ${name}` : `Wait in ${name}`, `queues.${name}`, worst);
  }

  listWorst() {
    const { pictures, frames, switches, queues, tasks, interrupts, zones, interrupts_off: off } = this.run.figures;
    const picture = pictures?.worst.find((entry) => entry.picture),
      frame = frames?.worst.find(({ loading }) => !loading) ?? frames?.worst[0];
    const costing = (found, amount) => found && Object.assign(found, { amount });
    return [
      picture && costing(this.ofUnit('Picture', picture.tick, 'picture'), this.run.time(picture.work_ticks)),
      frame && costing(this.ofUnit('Frame', frame.tick, 'frame'), this.run.time(frame.busy_ticks)),
      switches.worst &&
        costing(
          this.ofMetric('Switch', 'switches', switches.worst, [`From ${switches.worst.from} to ${switches.worst.to}.`]),
          `${count(switches.cost_cycles.max)} cycles`,
        ),
      ...queues.map((queue) => this.ofQueue(queue)),
      ...zones.map(({ name, worst }) => this.ofBlame(`Zone ${name}`, `zones.${name}`, worst)),
      ...tasks.map(({ name, worst_wake: worst }) => this.ofBlame(`Wake-up of ${name}`, `tasks.${name}`, worst)),
      ...interrupts.map(({ name, worst }) => this.ofBlame(`Latency of ${name}`, `interrupts.${name}`, worst)),
      this.ofBlame('Interrupts off', 'interrupts_off.ticks', off, [off && `From ${off.place} in ${off.task}.`]),
    ];
  }
}
