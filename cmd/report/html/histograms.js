// How latencies and costs are spread.
import { histogramTitle } from './cases.js';
import { addTip, byId, make } from './dom.js';
import { many } from './words.js';

export function showHistograms({ run, cases }, goTo) {
  function draw(histogram, index) {
    const { metric, stats, width, counts } = histogram,
      tallest = Math.log1p(Math.max(...counts));
    const say = (value) => (metric.endsWith('ticks.max') ? run.time(value) : many(value, 'cycle'));
    const buckets = counts.map((times, bucket) => {
      const low = stats.min + bucket * width,
        height = times ? `${Math.max((100 * Math.log1p(times)) / tallest, 4)}%` : 0;
      return addTip(make('i', { style: { height } }), () => [
        width > 1 ? `${say(low)} to ${say(low + width - 1)}` : say(low),
        many(times, 'time'),
      ]);
    });
    return make(
      'figure',
      null,
      make('figcaption', null, histogramTitle(histogram)),
      make('div', { className: 'buckets' }, ...buckets),
      make(
        'div',
        { className: 'ends' },
        make('span', null, say(stats.min)),
        make('span', null, `p50 ${say(stats.p50)}`),
        goTo(`max ${say(stats.max)}`, cases.histograms[index]),
      ),
    );
  }

  byId('spread').hidden = !run.histograms.length;
  byId('histograms').append(...run.histograms.map(draw));
}
