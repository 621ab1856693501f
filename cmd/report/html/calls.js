// The timeline's band of nested calls. marks.js says what a band is.
import { drawTicks } from './marks.js';
import { indexAt, overlapping } from './track.js';
import { isFound } from './words.js';

const CALL_HEIGHT = 15,
  DEEPEST_CALL = 16,
  MOST_PACKED_IN_VIEW = 6e5;

/** Each call's stack as it is drawn. A thread's trunk, where each call holds nearly all of the one
 * before, would only fill the top rows, so it is left out. */
function listStacks({ calls, figures }) {
  const totals = calls.map(({ work, wait }) => work + wait),
    largest = calls.map(() => 0),
    isTrunk = [],
    stacks = [];
  for (let call = calls.length - 1; call >= 0; call--) {
    const { parent } = calls[call];
    if (parent < 0) continue;
    totals[parent] += totals[call];
    largest[parent] = Math.max(largest[parent], totals[call]);
  }
  calls.forEach(({ parent, task }, call) => {
    const mayBeTrunk = parent < 0 ? figures.tasks[task].kind === 'thread' : isTrunk[parent];
    isTrunk[call] = mayBeTrunk && largest[call] > 0.98 * totals[call];
    stacks[call] = parent < 0 || isTrunk[parent] ? [call] : [...stacks[parent].slice(0, DEEPEST_CALL), call];
  });
  return stacks;
}

/** Calls `visit` with each box: a call, its depth, the ticks between which it stayed open, and how
 * many of those were spent waiting. */
function eachCall(run, stacks, stretches, { from, to }, visit) {
  let open = [],
    end = 0,
    waited = 0;
  const starts = [],
    waitedBefore = [];
  const change = (stack, tick) => {
    let depth = 0;
    while (depth < open.length && open[depth] === stack[depth]) depth++;
    for (let closed = depth; closed < open.length; closed++) {
      visit(open[closed], closed, starts[closed], tick, waited - waitedBefore[closed]);
    }
    for (; depth < stack.length; depth++) {
      starts[depth] = tick;
      waitedBefore[depth] = waited;
    }
    open = stack;
  };
  for (const stretch of stretches) {
    const stints = run.stintsOf(stretch);
    if (stretch.from > end) change([], end);
    for (let i = stints.after(from); i < stints.length && stints.times[i] < to; i++) {
      change(stacks[stints.calls[i]], stints.times[i]);
      end = stints.times[i + 1];
      if (stints.slots[i] % 2) waited += end - stints.times[i];
    }
  }
  change([], end);
}

export function callBand(state) {
  const { run } = state,
    detailed = run.stretches.filter(({ packed }) => packed),
    stacks = listStacks(run);
  const rows = Math.min(
    stacks.reduce((most, { length }) => Math.max(most, length), 2),
    DEEPEST_CALL,
  );
  const isDrawn = (stretches) =>
    stretches.length === 1 || stretches.reduce((size, { packed }) => size + packed.length, 0) < MOST_PACKED_IN_VIEW;

  function drawCalls(sheet, y, stretches) {
    const reached = new Array(rows).fill(0),
      { find } = state.values;
    const isLit = run.figures.functions.map((routine) => !find || isFound(routine, find));
    eachCall(run, stacks, stretches, sheet, (call, depth, from, to, waited) => {
      const { task, routine } = run.calls[call],
        right = sheet.x(to);
      if (depth >= rows || right < reached[depth] + 1) return;
      reached[depth] = right;
      const isPale = !isLit[routine] || waited > 0.9 * (to - from);
      sheet.box(run.colours[task], from, to, y + depth * CALL_HEIGHT + 2, CALL_HEIGHT - 1, {
        label: run.routineOf(call).name,
        alpha: isPale ? 0.25 : 1,
        ink: isPale ? sheet.theme.faint : undefined,
      });
    });
  }

  return {
    name: 'calls',
    height: rows * CALL_HEIGHT + 6,
    draw(sheet, y) {
      const stretches = overlapping(detailed, sheet.from, sheet.to);
      if (stretches.length && isDrawn(stretches)) {
        drawCalls(sheet, y, stretches);
        return;
      }
      drawTicks(sheet, sheet.theme.accent, stretches, y + 3, 4);
      const advice = stretches.length
        ? 'Zoom in on the blue parts to see their calls.'
        : 'The page has only sums here. The details of a selection give the command that shows its calls.';
      sheet.text(sheet.theme.faint, advice, sheet.left + 4, y + CALL_HEIGHT + 4, sheet.width - sheet.left - 8);
    },
    pick(tick, reach, y) {
      if (!isDrawn(overlapping(detailed, state.view.from, state.view.to))) return null;
      const stints = run.stintsOf(run.stretches[indexAt(run.stretches, tick)]),
        index = stints?.after(tick);
      const call = stints && stacks[stints.calls[index]][Math.max(Math.floor((y - 2) / CALL_HEIGHT), 0)];
      return call == null ? null : `call:${call}:${stints.times[index]}`;
    },
  };
}
