// Unpacks the timeline. spool.h describes the encoding, and timeline.h the kinds.

const SPAN = { TASK: 0, SWITCH: 1, SUZY: 2, QUEUE: 3, WAIT: 4, FRAME: 7 };

/** Spans in order of their ends. */
class Track {
  constructor() {
    this.starts = [];
    this.ends = [];
    this.cycles = [];
    this.tasks = [];
    this.others = [];
    this.before = [0]; // the summed lengths of all earlier spans
    this.longest = 0;
  }

  get length() { return this.starts.length; }

  add(start, end, cycles, task, other) {
    this.before.push(this.before[this.length] + end - start);
    this.starts.push(start);
    this.ends.push(end);
    this.cycles.push(cycles);
    this.tasks.push(task);
    if (other != null) this.others.push(other);
    this.longest = Math.max(this.longest, end - start);
  }

  /** The index of the first span that ends after a tick. */
  after(tick) {
    let low = 0, high = this.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.ends[middle] > tick) high = middle; else low = middle + 1;
    }
    return low;
  }

  /** How many of the ticks up to this one lie in a span. */
  covered(tick) {
    const index = this.after(tick);
    return this.before[index] + (index < this.length ? Math.max(tick - this.starts[index], 0) : 0);
  }
}

function unpackChunk(base64, visit) {
  const bytes = atob(base64);
  let at = 0, end = 0;
  const next = () => {
    let value = 0, scale = 1, byte;
    do {
      byte = bytes.charCodeAt(at++);
      value += (byte & 127) * scale;
      scale *= 128;
    } while (byte > 127);
    return value;
  };
  while (at < bytes.length) {
    const head = next(), kind = head & 7, step = next();
    const start = end + (step % 2 ? -(step + 1) / 2 : step / 2);
    end = start + next();
    const cycles = next();
    let other = null;
    if (kind === SPAN.SWITCH || kind === SPAN.QUEUE || kind === SPAN.FRAME) {
      other = next();
      next(); // the queue
    }
    visit(kind, start, end, cycles, head >> 3, other);
  }
}

/** The lanes, top to bottom, the other tracks, and the stretches that the page has no spans for. */
function unpackSpans(run) {
  const MOST_LANES = 18, KINDS = ['thread', 'job', 'interrupt', 'scheduler', 'idle', 'boot'];
  const { tasks } = run.figures;
  const lane = (name, kind, colour) => ({ name, kind, colour, track: new Track(), waits: new Track() });
  const weight = ({ kind, ticks }) => ticks + (kind === 'job' || kind === 'boot' || !ticks ? 0 : run.ticks);
  const rest = lane('other tasks', SPAN.TASK, '#a3abb8');
  const laneOf = tasks.map(() => rest);
  const shown = [...tasks.keys()].sort((a, b) => weight(tasks[b]) - weight(tasks[a])).slice(0, MOST_LANES)
    .sort((a, b) => KINDS.indexOf(tasks[a].kind) - KINDS.indexOf(tasks[b].kind));
  for (const task of shown) laneOf[task] = lane(tasks[task].name, SPAN.TASK, run.colours[task]);
  const suzy = lane('Suzy', SPAN.SUZY, '#7d8fa9'), switches = lane('switches', SPAN.SWITCH, '#e0645c');
  const posts = new Track(), frames = new Track();
  const tracks = { [SPAN.SWITCH]: switches.track, [SPAN.SUZY]: suzy.track, [SPAN.QUEUE]: posts, [SPAN.FRAME]: frames };

  const gaps = [];
  let reached = 0;
  for (const [from, to, base64] of run.chunks) {
    if (from > reached) gaps.push([reached, from]);
    reached = to;
    unpackChunk(base64, (kind, start, end, cycles, task, other) => {
      const track = tracks[kind] ?? (kind === SPAN.WAIT ? laneOf[task].waits : laneOf[task].track);
      track.add(start, end, cycles, task, other);
    });
  }
  if (reached < run.figures.run.ticks) gaps.push([reached, run.ticks]);
  const lanes = [...shown.map((task) => laneOf[task]), rest, switches, suzy]
    .filter(({ track }) => track.length);
  return { lanes, laneOf, posts, frames, gaps };
}
