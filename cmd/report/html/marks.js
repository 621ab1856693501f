// The timeline's top bands: the ruler, pictures, frames, events and watched cells.
//
// A band has a `name`, a `height`, a `draw` that takes a Sheet and a y, and a `pick` that takes a
// tick, the ticks within reach of it and a depth into the band, and returns a selection's text.
import { firstAfter, indexAt, overlapping } from './track.js';

export const RULER_HEIGHT = 20;
const MARK_HEIGHT = 17;

export function drawRuler(run, sheet, height) {
  const unit = run.figures.frames ? run.figures.run.ticks_per_second : 1;
  const least = 120 / sheet.perTick / unit,
    decade = 10 ** Math.floor(Math.log10(least));
  const step = Math.max([1, 2, 5, 10].find((times) => times * decade >= least) * decade * unit, 1);
  for (let n = Math.ceil(sheet.from / step); sheet.x(n * step) < sheet.width; n++) {
    sheet.rectangle(sheet.theme.line, Math.round(sheet.x(n * step)), 2, 1, height);
    sheet.text(sheet.theme.faint, n ? run.time(n * step, step) : '0', sheet.x(n * step) + 4, RULER_HEIGHT / 2);
  }
}

/** A tick for each of a list, with none drawn twice in one pixel. */
export function drawTicks(sheet, colour, list, y, height) {
  let reached = -Infinity;
  for (const { from, to } of overlapping(list, sheet.from, sheet.to)) {
    const left = sheet.clamped(from),
      right = Math.max(sheet.clamped(to) - 1, left + 2);
    if (right >= reached + 1) sheet.rectangle(colour, left, y, right - left, height);
    reached = right >= reached + 1 ? right : reached;
  }
}

function unitBand(name, list) {
  const late = list.filter(({ isLate }) => isLate);
  return {
    name,
    height: MARK_HEIGHT,
    draw(sheet, y) {
      const { line, ink, bad, card } = sheet.theme;
      if (indexAt(list, sheet.to) - indexAt(list, sheet.from) > sheet.width / 4) {
        drawTicks(sheet, bad, late, y + 1, MARK_HEIGHT - 2);
        return;
      }
      for (const { from, to, number, isLate } of overlapping(list, sheet.from, sheet.to)) {
        const label = (to - from) * sheet.perTick > 12 + 7 * String(number).length && String(number);
        sheet.box(isLate ? bad : line, from, to, y + 1, MARK_HEIGHT - 2, { label, ink: isLate ? card : ink });
      }
    },
    pick(tick) {
      const found = list[indexAt(list, tick)];
      return found?.from <= tick ? `${name}:${found.number}` : null;
    },
  };
}

/** `points` have a `tick` each, and are in order. Each is labelled as far as the next. */
function pointBand(name, tone, points, label, select) {
  const after = (tick) => firstAfter(points.length, (index) => points[index].tick, tick);
  return {
    name,
    height: MARK_HEIGHT,
    draw(sheet, y) {
      for (
        let i = after(sheet.from - 1);
        points[i]?.tick <= sheet.to;
        i = Math.max(i + 1, after(points[i].tick + 1 / sheet.perTick))
      ) {
        const x = Math.min(sheet.x(points[i].tick), sheet.width - 3),
          room = sheet.clamped(points[i + 1]?.tick ?? Infinity) - x;
        sheet.rectangle(sheet.theme[tone], x, y + 1, 3, MARK_HEIGHT - 2);
        sheet.text(sheet.theme.ink, label(points[i]), x + 6, y + MARK_HEIGHT / 2, room - 8);
      }
    },
    pick(tick, reach) {
      const next = after(tick),
        distance = (index) => Math.abs((points[index]?.tick ?? Infinity) - tick);
      const index = distance(next) < distance(next - 1) ? next : next - 1;
      return distance(index) <= 3 * reach ? select(index) : null;
    },
  };
}

export function markBands({ run, cases }) {
  const events = [...cases.events].sort((a, b) => a.tick - b.tick);
  return [
    run.pictures.length && unitBand('picture', run.pictures),
    run.frames.length && unitBand('frame', run.frames),
    events.length &&
      pointBand(
        'alerts',
        'warning',
        events,
        ({ title }) => title,
        (index) => events[index].select,
      ),
    ...run.figures.watches.map(({ name, changes }, cell) =>
      pointBand(
        name,
        'accent',
        changes,
        ({ value }) => String(value),
        (index) => `change:${cell}:${index}`,
      ),
    ),
  ].filter(Boolean);
}
