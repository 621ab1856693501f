// The timeline: stacks its bands, and lets the reader move about in them and select.
import { callBand } from './calls.js';
import { onGestures, onLayoutChange, Scale, Sheet } from './canvas.js';
import { addTip, byId, onKeys } from './dom.js';
import { drawArrows, laneBands } from './lanes.js';
import { drawRuler, markBands, RULER_HEIGHT } from './marks.js';
import { readSelection } from './selection.js';

/** The text that selects the range between two places on a Scale. */
export function nameRange(scale, x0, x1) {
  const ticks = [x0, x1].map((x) => Math.round(Math.min(Math.max(scale.tickAt(x), scale.from), scale.to)));
  return `range:${Math.min(...ticks)}:${Math.max(...ticks)}`;
}

export function describeSelection(state, text) {
  const selection = readSelection(state, text);
  return (
    selection && [
      selection.title,
      ...selection.facts,
      selection.to > selection.from && state.run.time(selection.to - selection.from),
    ]
  );
}

export class Timeline {
  constructor(state) {
    Object.assign(this, {
      state,
      canvas: byId('timeline'),
      fixed: [...markBands(state), callBand(state)],
      dragged: null,
    });
    state.follow(['select'], () => this.stack());
    state.follow(['select', 'view', 'waiting', 'find'], () => this.redraw());
    onLayoutChange(this.canvas, () => this.redraw());
    onGestures(
      this.canvas,
      (event) => this.pick(event) && state.select(this.pick(event), true),
      (event) => this.beginDrag(event),
    );
    addTip(this.canvas, (event) => describeSelection(state, this.dragged ?? this.pick(event)));
    this.listen();
  }

  get scale() {
    return new Scale(this.canvas, this.state.view.from, this.state.view.to);
  }

  stack() {
    this.bands = [...this.fixed, ...laneBands(this.state)];
    this.height = RULER_HEIGHT;
    for (const band of this.bands) {
      band.y = this.height;
      this.height += band.height;
    }
  }

  pick({ offsetX, offsetY, pointerType }) {
    const { scale } = this,
      band = this.bands.findLast(({ y }) => y <= offsetY);
    if (!band || offsetX < scale.left || offsetX >= scale.width) return null;
    return band.pick(scale.tickAt(offsetX), (pointerType === 'touch' ? 10 : 2) / scale.perTick, offsetY - band.y);
  }

  beginDrag({ offsetX, offsetY, shiftKey, pointerType }) {
    const { scale, state } = this;
    if (shiftKey || (pointerType === 'touch' && offsetY > RULER_HEIGHT)) {
      return (x) => state.look(scale.from + (offsetX - x) / scale.perTick, scale.to - scale.from);
    }
    return (x, isLast) => {
      this.dragged = isLast ? null : nameRange(scale, offsetX, x);
      if (isLast) state.select(nameRange(scale, offsetX, x), true);
      this.redraw();
    };
  }

  /** The plain wheel is left to scroll the page. */
  turnWheel(event) {
    const { scale, state } = this,
      pixels = event.deltaMode ? 30 : 1;
    const across = event.shiftKey
      ? event.deltaX || event.deltaY
      : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
    if (event.ctrlKey || event.metaKey) state.zoom(1.004 ** (event.deltaY * pixels), scale.tickAt(event.offsetX));
    else if (across) state.look(scale.from + (across * pixels) / scale.perTick, scale.to - scale.from);
    else return;
    event.preventDefault();
  }

  listen() {
    const { canvas, state } = this;
    const pan = (share) => () =>
      state.look(state.view.from + share * (state.view.to - state.view.from), state.view.to - state.view.from);
    canvas.addEventListener('wheel', (event) => this.turnWheel(event), { passive: false });
    canvas.ondblclick = () => state.amend({ view: null });
    byId('zoom-fit').onclick = () => state.go({ view: state.selection ? null : `0:${state.run.ticks}` });
    byId('zoom-in').onclick = () => state.zoom(1 / 2);
    byId('zoom-out').onclick = () => state.zoom(2);
    onKeys(canvas, {
      ArrowLeft: pan(-0.2),
      ArrowRight: pan(0.2),
      ArrowUp: () => state.zoom(1 / 2),
      ArrowDown: () => state.zoom(2),
      Enter: () => state.select(`range:${state.view.from}:${state.view.to}`, true),
    });
  }

  redraw() {
    const {
        run,
        view: { from, to },
      } = this.state,
      range = byId('range');
    range.value = `${run.time(to - from)} from ${run.time(from, (to - from) / 100)}`;
    Object.assign(range.dataset, { from, to });
    this.pending ??= requestAnimationFrame(() => {
      this.pending = null;
      this.draw();
    });
  }

  draw() {
    const { run, view } = this.state,
      sheet = new Sheet(this.canvas, this.height, view.from, view.to);
    const marked = readSelection(this.state, this.dragged) ?? this.state.selection;
    drawRuler(run, sheet, this.height);
    for (const band of this.bands) band.draw(sheet, band.y);
    drawArrows(run.spans, sheet, this.bands);
    if (marked && marked.to >= view.from && marked.from <= view.to) {
      const left = sheet.clamped(marked.from),
        width = sheet.clamped(marked.to) - left;
      sheet.rectangle(sheet.theme.accent, left, RULER_HEIGHT - 2, width, 2);
      sheet.rectangle(sheet.theme.accent, left, RULER_HEIGHT, width, this.height, 0.07);
      for (const x of [left, left + width])
        sheet.rectangle(sheet.theme.accent, x - 0.5, RULER_HEIGHT - 2, 1, this.height);
    }
    sheet.pen.clearRect(0, 0, sheet.left - 1, this.height);
    for (const { name, colour, y } of this.bands) {
      if (colour) sheet.rectangle(colour, 0, y + 3, 9, 9);
      sheet.text(colour ? sheet.theme.ink : sheet.theme.faint, name, 13, y + 8.5, sheet.left - 16);
    }
  }
}
