// Unpacks the spans. spool.h describes the encoding, and timeline.h the kinds.
import { Track } from './track.js';
import { Varints } from './varints.js';

const SPAN = { TASK: 0, SWITCH: 1, SUZY: 2, QUEUE: 3, WAIT: 4, ZONE: 5 };

function unpackChunk(base64, trackOf) {
  const numbers = new Varints(base64);
  for (let end = 0; !numbers.isOver;) {
    const head = numbers.next(),
      kind = head & 7,
      task = head >> 3,
      step = numbers.next();
    const start = end + (step % 2 ? -(step + 1) / 2 : step / 2);
    end = start + numbers.next();
    const cycles = numbers.next(),
      hasOther = kind === SPAN.SWITCH || kind === SPAN.QUEUE;
    trackOf[kind](task).add(start, end, cycles, task, hasOther ? numbers.next() : null);
    if (hasOther) numbers.next(); // the queue
  }
}

/** The tracks, and the `gaps` for which the page has no spans. */
export function unpackSpans(chunks, { tasks, zones, run }) {
  const tracks = (list) => list.map(() => new Track());
  const spans = {
    tasks: tracks(tasks),
    waits: tracks(tasks),
    zones: tracks(zones),
    switches: new Track(),
    suzy: new Track(),
    posts: new Track(),
    gaps: [],
  };
  const trackOf = {
    [SPAN.TASK]: (task) => spans.tasks[task],
    [SPAN.WAIT]: (task) => spans.waits[task],
    [SPAN.ZONE]: (zone) => spans.zones[zone],
    [SPAN.SWITCH]: () => spans.switches,
    [SPAN.SUZY]: () => spans.suzy,
    [SPAN.QUEUE]: () => spans.posts,
  };
  let reached = 0;
  for (const [from, to, base64] of chunks) {
    if (from > reached) spans.gaps.push({ from: reached, to: from });
    reached = to;
    unpackChunk(base64, trackOf);
  }
  if (reached < run.ticks) spans.gaps.push({ from: reached, to: run.ticks });
  return spans;
}
