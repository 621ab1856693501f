// The work in each stretch of the whole run, stacked by task. Where stretches outnumber pixels,
// the one with most work is drawn.
import { onGestures, onLayoutChange, Scale, Sheet } from './canvas.js';
import { addTip, byId, onKeys } from './dom.js';
import { drawTicks } from './marks.js';
import { nameStretch } from './selection.js';
import { describeSelection, nameRange } from './timeline.js';
import { indexAt, overlapping } from './track.js';
import { highest } from './words.js';

const CHART_HEIGHT = 116,
  CHART_TOP = 16,
  CHART_FLOOR = 100,
  MOST_ALLOWANCES = 3;

export class LoadChart {
  constructor(state) {
    const { run } = state,
      { frames } = run.figures,
      canvas = byId('load');
    Object.assign(this, { state, run, canvas });
    this.allowance = frames?.period_ticks * (run.pictures.length > 1 ? frames?.picture_interval : 1) || null;
    this.late = [run.pictures, run.frames].map((list) => list.filter(({ isLate }) => isLate));
    this.describe();
    this.draw();
    onLayoutChange(canvas, () => this.draw());
    state.follow(['select', 'view'], () => this.markView());
    addTip(canvas, (event) => describeSelection(state, this.pick(event)));
    onGestures(
      canvas,
      (event) => this.pick(event) && state.select(this.pick(event)),
      ({ offsetX }) =>
        (x, isLast) => {
          if (isLast) state.select(nameRange(this.scale, offsetX, x));
          else this.mark(Math.min(offsetX, x), Math.max(offsetX, x));
        },
    );
    onKeys(canvas, {
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      PageUp: () => this.step(-60),
      PageDown: () => this.step(60),
      Home: () => this.step(-Infinity),
      End: () => this.step(Infinity),
      Enter: () => this.step(0),
    });
  }

  get scale() {
    return new Scale(this.canvas, 0, this.run.ticks);
  }

  describe() {
    const unit = this.run.pictures.length > 1 ? 'picture' : this.allowance && 'frame';
    byId('load-title').textContent = unit ? `Work per ${unit}` : 'Load';
    byId('load-hint').textContent = [
      'Choose a bar, or drag over several.',
      this.late[0].length && 'Red marks each late picture.',
      this.late[1].length && 'Amber marks each missed frame.',
    ]
      .filter(Boolean)
      .join(' ');
  }

  /** What a stretch's work is measured against. */
  allowanceOf({ from, to }) {
    return this.allowance ?? to - from;
  }

  stretchAt(scale, x) {
    const within = overlapping(this.run.stretches, scale.tickAt(x), scale.tickAt(x + 1) + 0.5);
    return highest(within, (stretch) => stretch.work / this.allowanceOf(stretch));
  }

  pick({ offsetX, offsetY }) {
    const { scale } = this,
      x = Math.floor(offsetX),
      row = Number(offsetY >= CHART_TOP / 2 - 1);
    if (x < scale.left) return null;
    const [late] = offsetY < CHART_TOP ? overlapping(this.late[row], scale.tickAt(x - 2), scale.tickAt(x + 2)) : [];
    if (late) return `${['picture', 'frame'][row]}:${late.number}`;
    const stretch = this.stretchAt(scale, x);
    return stretch && nameStretch(this.run, stretch);
  }

  step(bars) {
    const { stretches } = this.run,
      { selection, view } = this.state;
    const here = indexAt(
      stretches,
      !selection ? (view.from + view.to) / 2 : bars > 0 ? selection.to - 1 : selection.from,
    );
    const stretch = stretches[Math.min(Math.max(here + bars, 0), stretches.length - 1)];
    if (stretch) this.state.select(nameStretch(this.run, stretch));
  }

  drawBar(sheet, stretch, left, width, perAllowance) {
    const { run } = this,
      load = run.loadOf(stretch),
      perTick = perAllowance / this.allowanceOf(stretch);
    let y = CHART_FLOOR;
    for (const task of run.ranked) {
      const height = run.isForeground[task] ? Math.min(load[task] * perTick, y - CHART_TOP) : 0;
      y -= height;
      if (height) sheet.rectangle(run.colours[task], left, y, width - Number(width > 4), height);
    }
  }

  draw() {
    const { run } = this,
      sheet = new Sheet(this.canvas, CHART_HEIGHT, 0, run.ticks),
      { faint, line, bad, warning } = sheet.theme;
    const most = run.stretches.reduce((top, stretch) => Math.max(top, stretch.work / this.allowanceOf(stretch)), 1);
    const perAllowance = (CHART_FLOOR - CHART_TOP) / Math.min(most, MOST_ALLOWANCES);
    for (let left = sheet.left, x = left + 1, stretch = this.stretchAt(sheet, left); x <= sheet.width; x++) {
      const next = x < sheet.width ? this.stretchAt(sheet, x) : null;
      if (next === stretch) continue;
      if (stretch) this.drawBar(sheet, stretch, left, x - left, perAllowance);
      [left, stretch] = [x, next];
    }
    sheet.rectangle(line, sheet.left, CHART_FLOOR, sheet.width, 1);
    sheet.rectangle(faint, sheet.left, CHART_FLOOR - perAllowance, sheet.width, 1, 0.6);
    drawTicks(sheet, bad, this.late[0], 1, 6);
    drawTicks(sheet, warning, this.late[1], 8, 6);
    drawTicks(
      sheet,
      warning,
      this.state.cases.events.map(({ tick }) => ({ from: tick - 1, to: tick + 1 })).sort((a, b) => a.from - b.from),
      CHART_FLOOR + 1,
      4,
    );
    const [unit, list] = run.pictures.length > 1 ? ['picture', run.pictures] : ['frame', run.frames];
    sheet.text(faint, list.length ? `${unit} ${list[0].number}` : '0', sheet.left, CHART_FLOOR + 11);
    sheet.pen.textAlign = 'right';
    sheet.text(
      faint,
      list.length ? `${unit} ${list.at(-1).number}` : run.time(run.ticks),
      sheet.width,
      CHART_FLOOR + 11,
    );
    sheet.text(faint, this.allowance ? run.time(this.allowance) : '100%', sheet.left - 6, CHART_FLOOR - perAllowance);
    sheet.text(faint, '0', sheet.left - 6, CHART_FLOOR);
    this.markView();
  }

  mark(left, right) {
    Object.assign(byId('in-view').style, { left: `${left}px`, width: `${Math.max(right - left, 1)}px` });
  }

  markView() {
    const {
      scale,
      state: { view },
    } = this;
    this.mark(scale.x(view.from), scale.x(view.to));
  }
}
