// The timeline's bands for zones, tasks, switches and Suzy. marks.js says what a band is. Drawing
// takes time in proportion to the width, not to the run's length.
import { nameStretch } from './selection.js';
import { indexAt, overlapping, Track } from './track.js';
import { count, many } from './words.js';

const LANE_HEIGHT = 15,
  MOST_LANES = 32,
  MOST_ARROWS = 300;
const TASK_KINDS = ['thread', 'job', 'interrupt', 'scheduler', 'idle', 'boot'];

/** A bar in each pixel, as high as the share that `shareAt` gives for the ticks in it. */
function drawShares(sheet, y, colour, alpha, shareAt) {
  let from = sheet.left,
    height = 0;
  for (let x = sheet.left; x <= sheet.width; x++) {
    const share = x < sheet.width ? shareAt(sheet.tickAt(x), sheet.tickAt(x + 1), x) : 0;
    const next = share > 1e-6 ? Math.max(Math.round(share * (LANE_HEIGHT - 2)), 2) : 0;
    if (next === height) continue;
    if (height) sheet.rectangle(colour, from, y + LANE_HEIGHT - 1, x - from, -height, alpha);
    [from, height] = [x, next];
  }
}

function drawDensity(sheet, y, { track, waits, colour }, withWaiting) {
  const share = (spans, from, to) => (spans.covered(to) - spans.covered(from)) / (to - from);
  if (withWaiting && waits.length) drawShares(sheet, y, colour, 0.25, (from, to) => share(track, from, to));
  drawShares(sheet, y, colour, 1, (from, to) => share(track, from, to) - share(waits, from, to));
}

function drawSpans(sheet, y, { track, waits, colour, hasCycles }, withWaiting) {
  for (let i = track.after(sheet.from); track.starts[i] < sheet.to; i++) {
    const from = track.starts[i],
      to = track.ends[i];
    const isLabelled = hasCycles && (to - from) * sheet.perTick > 80 && waits.covered(to) === waits.covered(from);
    sheet.box(colour, from, to, y + 1, LANE_HEIGHT - 2, { label: isLabelled && many(track.cycles[i], 'cycle') });
  }
  for (let i = waits.after(sheet.from); waits.starts[i] < sheet.to; i++) {
    const left = sheet.clamped(waits.starts[i]);
    sheet.rectangle(
      sheet.theme.card,
      left,
      y + 1,
      sheet.clamped(waits.ends[i]) - left,
      LANE_HEIGHT - 2,
      withWaiting ? 0.7 : 0.92,
    );
  }
}

/** Where there are no spans, a task has its share of each stretch. All lanes use the same loads. */
function loadsInGaps(run, sheet) {
  sheet.loads ??= Array.from({ length: sheet.width }, (_, x) => {
    const tick = sheet.tickAt(x),
      stretch = run.stretches[indexAt(run.stretches, tick)];
    if (x < sheet.left || !overlapping(run.spans.gaps, tick, tick + 1).length) return null;
    return stretch && run.loadOf(stretch).map((ticks) => ticks / (stretch.to - stretch.from));
  });
  return sheet.loads;
}

/** From close by, a task's time in each stretch is one bar, which says nothing of when it ran. */
function drawSums(run, sheet, y, { task, colour }, stretches) {
  for (const stretch of stretches) {
    const { from, to } = stretch,
      ticks = run.loadOf(stretch)[task];
    if (!ticks || !overlapping(run.spans.gaps, from, to).some((gap) => gap.from <= from && gap.to >= to)) continue;
    sheet.box(colour, from, from + ticks, y + 4, LANE_HEIGHT - 8, { alpha: 0.6 });
    const x = sheet.clamped(from + ticks) + 4;
    sheet.text(sheet.theme.faint, `${run.time(ticks)} in all`, x, y + LANE_HEIGHT / 2, sheet.clamped(to) - x);
  }
}

function drawGaps(run, sheet, y, lane) {
  const first = indexAt(run.stretches, sheet.from),
    last = indexAt(run.stretches, sheet.to);
  if (last - first < sheet.width / 150) drawSums(run, sheet, y, lane, run.stretches.slice(first, last + 1));
  else drawShares(sheet, y, lane.colour, 0.6, (from, to, x) => loadsInGaps(run, sheet)[x]?.[lane.task] ?? 0);
}

function trackBand(state, fields) {
  const { run } = state,
    lane = { waits: new Track(), hasCycles: true, ...fields },
    { track, waits, task } = lane;
  const inView = (spans, { from, to }) => spans.after(to) - spans.after(from);
  return {
    ...lane,
    height: LANE_HEIGHT,
    draw(sheet, y) {
      const isDense = inView(track, sheet) + inView(waits, sheet) > sheet.width / 2;
      (isDense ? drawDensity : drawSpans)(sheet, y, lane, 'waiting' in state.values);
      if (task != null && overlapping(run.spans.gaps, sheet.from, sheet.to).length) drawGaps(run, sheet, y, lane);
    },
    pick(tick, reach) {
      if (overlapping(run.spans.gaps, tick, tick + 1).length)
        return nameStretch(run, run.stretches[indexAt(run.stretches, tick)]);
      const index = track.near(tick, reach);
      return index < 0 ? null : `${lane.prefix}:${track.ends[index] - 1}`;
    },
  };
}

/** Of very many tasks, those get lanes that were busiest in the selection. */
export function laneBands(state) {
  const { run, costs } = state,
    { spans, figures } = run,
    kindOf = (task) => TASK_KINDS.indexOf(figures.tasks[task].kind);
  const active = run.ranked.filter((task) => figures.tasks[task].ticks);
  const busiest = new Set([...active].sort((a, b) => costs.tasks[b].busy - costs.tasks[a].busy).slice(0, MOST_LANES));
  const lanes = [
    ...figures.zones.map(({ name }, zone) => ({
      name,
      colour: '#d9c13f',
      prefix: `zone:${zone}`,
      track: spans.zones[zone],
    })),
    ...active
      .filter((task) => busiest.has(task))
      .sort((a, b) => kindOf(a) - kindOf(b))
      .map((task) => ({
        task,
        name: run.taskName(task),
        colour: run.colours[task],
        prefix: `task:${task}`,
        track: spans.tasks[task],
        waits: spans.waits[task],
      })),
    spans.switches.length && { name: 'switches', colour: '#e0645c', prefix: 'switch', track: spans.switches },
    spans.suzy.length && { name: 'Suzy', colour: '#7d8fa9', prefix: 'suzy', track: spans.suzy, hasCycles: false },
  ];
  const rest = active.length - busiest.size;
  return [
    ...lanes.filter(Boolean).map((lane) => trackBand(state, lane)),
    ...(rest ? [{ name: `${count(rest)} more tasks`, height: LANE_HEIGHT, draw: () => null, pick: () => null }] : []),
  ];
}

/** From each post to the start of its job. `bands` have their `y`. */
export function drawArrows({ posts }, sheet, bands) {
  const { pen } = sheet,
    first = posts.after(sheet.from);
  const middles = new Map(bands.map(({ task, y }) => [task, y + LANE_HEIGHT / 2]));
  if (posts.after(sheet.to) - first > MOST_ARROWS) return;
  Object.assign(pen, { strokeStyle: sheet.theme.ink, fillStyle: sheet.theme.ink, globalAlpha: 0.45 });
  for (let i = first, last = Math.min(posts.after(sheet.to + posts.longest), first + 2 * MOST_ARROWS); i < last; i++) {
    const [x0, y0] = [sheet.x(posts.starts[i]), middles.get(posts.others[i])];
    const [x1, y1] = [sheet.x(posts.ends[i]), middles.get(posts.tasks[i])];
    if (posts.starts[i] > sheet.to || !y0 || !y1) continue;
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.quadraticCurveTo(x0, y1, x1 - 3, y1);
    pen.stroke();
    pen.beginPath();
    pen.arc(x0, y0, 2, 0, 2 * Math.PI);
    pen.moveTo(x1, y1);
    pen.lineTo(x1 - 6, y1 - 3);
    pen.lineTo(x1 - 6, y1 + 3);
    pen.fill();
  }
  pen.globalAlpha = 1;
}
