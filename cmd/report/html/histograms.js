// How latencies and costs are spread.

function showHistograms(run, timeline) {
  const TITLES = { cost_cycles: 'Switch cost', latency_ticks: 'Latency', wake_ticks: 'Wake-up',
    busy_ticks: 'Busy time per frame', run_cycles: 'Cost per run' };

  function draw({ name, field, stats, tick, width, counts }) {
    const inTicks = field.endsWith('_ticks');
    const say = (value) => (inTicks ? run.time(value) : `${count(value)} cycles`);
    const tallest = Math.log1p(Math.max(...counts));
    const buckets = counts.map((times, index) => {
      const low = stats.min + index * width;
      const height = times ? `${Math.max(100 * Math.log1p(times) / tallest, 4)}%` : 0;
      return addTip(make('i', { style: { height } }),
        () => [width > 1 ? `${say(low)} to ${say(low + width - 1)}` : say(low), many(times, 'time', 'times')]);
    });
    const ticks = inTicks ? stats.max : stats.max * run.ticks / run.figures.run.cycles;
    return make('figure', null,
      make('figcaption', null, make('b', null, TITLES[field]), name && ` ${name}`),
      make('div', { className: 'buckets' }, ...buckets),
      make('div', { className: 'ends' }, make('span', null, say(stats.min)), make('span', null, `p50 ${say(stats.p50)}`),
        link(`max ${say(stats.max)}`, () => timeline.goTo(tick, ticks))));
  }

  byId('spread').hidden = !run.histograms.length;
  byId('histograms').append(...run.histograms.map(draw));
}
