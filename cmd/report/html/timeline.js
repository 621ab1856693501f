// The zoomable timeline. Drawing takes time in proportion to its width, not to the run's length.

const GUTTER = 150, RULER = 20, LANE = 18, MOST_ARROWS = 300, NARROWEST_TICKS = 32;

class Timeline {
  constructor(run) {
    Object.assign(this, unpackSpans(run), { run, canvas: byId('timeline'), mark: null, onview: null });
    this.top = RULER + (this.frames.length ? LANE : 0);
    this.lanes.forEach((lane, index) => { lane.y = this.top + index * LANE; });
    this.height = this.top + this.lanes.length * LANE;
    byId('partial').hidden = !this.gaps.length;
    this.setView(0, run.ticks);
    this.listen();
  }

  get scale() { return Math.max(this.canvas.clientWidth - GUTTER, 1) / (this.end - this.start); }
  tickAt(event) { return this.start + (event.offsetX - GUTTER) / this.scale; }

  setView(start, length) {
    length = Math.min(Math.max(length, NARROWEST_TICKS), this.run.ticks);
    this.start = Math.min(Math.max(start, 0), this.run.ticks - length);
    this.end = this.start + length;
    const range = byId('range');
    range.value = `${this.run.time(length)} from ${this.run.time(this.start, length / 100)}`;
    Object.assign(range.dataset, { start: this.start, end: this.end });
    this.redraw();
  }

  zoom(factor, centre = (this.start + this.end) / 2) {
    const length = this.end - this.start;
    factor = Math.max(factor, NARROWEST_TICKS / length);
    this.setView(centre - (centre - this.start) * factor, length * factor);
  }

  pan(ticks) { this.setView(this.start + ticks, this.end - this.start); }

  /** Marks a stretch of time and brings it into view, with some room around it. */
  focus(tick, ticks) {
    const length = Math.max(ticks * 2, this.run.isLynx ? 3000 : 600);
    this.mark = [tick, tick + ticks];
    this.setView(tick + (ticks - length) / 2, length);
  }

  goTo(tick, ticks) {
    this.focus(tick, ticks);
    byId('time').scrollIntoView({ block: 'nearest' });
  }

  listen() {
    const { canvas } = this;
    let held = null;
    canvas.addEventListener('wheel', (event) => {
      if (event.offsetX < GUTTER) return;
      event.preventDefault();
      const pixels = event.deltaMode ? 30 : 1;
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(event.deltaX * pixels / this.scale);
      else this.zoom(1.003 ** (event.deltaY * pixels), this.tickAt(event));
    }, { passive: false });
    canvas.onpointerdown = (event) => { held = this.tickAt(event); canvas.setPointerCapture(event.pointerId); };
    canvas.onpointerup = canvas.onpointercancel = () => { held = null; };
    canvas.onpointermove = (event) => { if (held != null) this.pan(held - this.tickAt(event)); };
    canvas.ondblclick = (event) => this.zoom(1 / 4, this.tickAt(event));
    canvas.onkeydown = (event) => {
      const step = (this.end - this.start) / 5;
      const action = { ArrowLeft: () => this.pan(-step), ArrowRight: () => this.pan(step),
        ArrowUp: () => this.zoom(1 / 2), ArrowDown: () => this.zoom(2) }[event.key];
      if (action) { event.preventDefault(); action(); }
    };
    addTip(canvas, (event) => (held == null && event.offsetX >= GUTTER ? this.describe(event) : null));
    byId('zoom-in').onclick = () => this.zoom(1 / 2);
    byId('zoom-out').onclick = () => this.zoom(2);
    byId('zoom-all').onclick = () => this.setView(0, this.run.ticks);
    onLayoutChange(canvas, () => this.redraw());
  }

  describe(event) {
    const { run } = this, tick = this.tickAt(event), reach = 2 / this.scale;
    const lane = this.lanes[Math.floor((event.offsetY - this.top) / LANE)];
    const track = lane?.track ?? this.frames;
    let index = track.after(tick);
    if (!(track.starts[index] <= tick)) index = track.after(tick - reach);
    if (!(track.starts[index] <= tick + reach)) return null;
    const start = track.starts[index], end = track.ends[index], cycles = track.cycles[index];
    if (!lane) return [`Frame ${track.others[index]}`, `${percent(cycles / (end - start))} busy`];
    const name = run.taskName(track.tasks[index]), length = run.isLynx ? run.time(end - start) : null;
    if (lane.kind === SPAN.SUZY) return [`Suzy draws for ${name}`, length];
    if (lane.kind === SPAN.SWITCH) {
      return [`${run.taskName(track.others[index])} → ${name}`, `${count(cycles)} cycles`, length];
    }
    const waited = lane.waits.covered(end) - lane.waits.covered(start);
    const post = this.posts.after(start - 1), isJob = this.posts.ends[post] === start;
    return [name, `${count(cycles)} cycles`, length, waited > 0 && `waiting for ${run.time(waited)}`,
      isJob && `posted by ${run.taskName(this.posts.others[post])} ${run.time(start - this.posts.starts[post])} before`];
  }

  redraw() {
    this.pending ??= requestAnimationFrame(() => {
      this.pending = null;
      this.draw();
      this.onview?.();
    });
  }

  draw() {
    const { pen, width, theme } = beginDrawing(this.canvas, this.height), { scale, start } = this;
    const x = (tick) => GUTTER + (tick - start) * scale;
    const paper = { pen, width, theme, scale, x, clamped: (tick) => Math.min(Math.max(x(tick), GUTTER), width) };
    this.drawRuler(paper);
    this.drawFrames(paper);
    for (const lane of this.lanes) this.drawLane(paper, lane);
    this.drawArrows(paper);
    this.drawOverlays(paper);
    this.drawNames(paper);
  }

  drawRuler({ pen, width, theme, scale, x }) {
    const unit = this.run.isLynx ? this.run.figures.run.ticks_per_second : 1;
    const least = 120 / scale / unit, decade = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].find((times) => times * decade >= least) * decade * unit;
    for (let n = Math.ceil(this.start / step); x(n * step) < width; n++) {
      pen.fillStyle = theme.line;
      pen.fillRect(Math.round(x(n * step)), 2, 1, this.height);
      pen.fillStyle = theme.faint;
      pen.fillText(n ? this.run.time(n * step, step) : '0', x(n * step) + 4, RULER / 2);
    }
  }

  drawFrames({ pen, theme, scale, clamped }) {
    const { frames } = this;
    if (frames.longest * scale < 6) return;
    for (let i = frames.after(this.start); frames.starts[i] < this.end; i++) {
      const left = clamped(frames.starts[i]), width = clamped(frames.ends[i]) - left;
      pen.fillStyle = theme.line;
      pen.fillRect(left + 1, RULER + 2, Math.max(width - 2, 0), LANE - 4);
      pen.fillStyle = theme.ink;
      if (width > 44) pen.fillText(frames.others[i], left + 5, RULER + LANE / 2 + 1);
    }
  }

  drawLane(paper, lane) {
    const { track } = lane;
    paper.pen.fillStyle = lane.colour;
    if (track.after(this.end) - track.after(this.start) > paper.width / 3) this.drawDensity(paper, lane);
    else this.drawSpans(paper, lane);
    paper.pen.globalAlpha = 1;
  }

  drawSpans({ pen, width: full, theme, clamped }, { track, waits, y, kind }) {
    const each = (spans, paint) => {
      for (let i = spans.after(this.start); spans.starts[i] < this.end; i++) {
        const left = clamped(spans.starts[i]);
        paint(left, clamped(spans.ends[i]) - left, i);
      }
    };
    each(track, (left, width) => pen.fillRect(left, y + 2, Math.max(width, 1), LANE - 4));
    pen.fillStyle = theme.card;
    pen.globalAlpha = 0.75;
    if (waits.after(this.end) - waits.after(this.start) < full * 4) {
      each(waits, (left, width) => pen.fillRect(left, y + 2, width, LANE - 4));
    }
    pen.globalAlpha = 1;
    if (kind === SPAN.SUZY) return;
    each(track, (left, width, i) => {
      const text = width > 50 && `${count(track.cycles[i])} cycles`;
      if (!text || pen.measureText(text).width + 8 > width) return;
      const waiting = waits.covered(track.ends[i]) - waits.covered(track.starts[i]);
      pen.fillStyle = waiting > 0.9 * (track.ends[i] - track.starts[i]) ? theme.faint : '#10141a';
      pen.fillText(text, left + 4, y + LANE / 2 + 1);
    });
  }

  /** Where spans outnumber pixels, each pixel's bar is as high as the lane was busy. */
  drawDensity({ pen, width, scale }, { track, waits, y }) {
    const shares = (spans) => {
      let before = spans.covered(this.start);
      return Array.from({ length: width - GUTTER }, (_, x) => {
        const upTo = spans.covered(this.start + (x + 1) / scale), share = (upTo - before) * scale;
        before = upTo;
        return share;
      });
    };
    const paint = (values, alpha) => {
      const heights = values.map((share) => (share > 1e-6 ? Math.max(Math.round(share * (LANE - 4)), 2) : 0));
      pen.globalAlpha = alpha;
      for (let from = 0, to = 1; from < heights.length; to++) {
        if (heights[to] === heights[from]) continue;
        if (heights[from]) pen.fillRect(GUTTER + from, y + LANE - 2, to - from, -heights[from]);
        from = to;
      }
    };
    const held = shares(track), waited = waits.length ? shares(waits) : null;
    if (waited) paint(held, 0.25);
    paint(waited ? held.map((share, x) => share - waited[x]) : held, 1);
  }

  drawArrows({ pen, theme, x }) {
    const { posts, laneOf } = this, first = posts.after(this.start);
    if (posts.after(this.end) - first > MOST_ARROWS) return;
    pen.strokeStyle = pen.fillStyle = theme.ink;
    pen.globalAlpha = 0.6;
    const last = Math.min(posts.after(this.end + posts.longest), first + 2 * MOST_ARROWS);
    for (let i = first; i < last; i++) {
      if (posts.starts[i] > this.end) continue;
      const [x0, y0] = [x(posts.starts[i]), laneOf[posts.others[i]].y + LANE / 2];
      const [x1, y1] = [x(posts.ends[i]), laneOf[posts.tasks[i]].y + LANE / 2];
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

  drawOverlays({ pen, theme, clamped }) {
    for (const [from, to] of this.gaps) {
      const left = clamped(from), width = clamped(to) - left;
      pen.fillStyle = theme.line;
      pen.fillRect(left, RULER, width, this.height);
      pen.fillStyle = theme.faint;
      const note = 'See this stretch with --from-frame, or in the trace format.';
      if (width > pen.measureText(note).width + 20) pen.fillText(note, left + 10, (RULER + this.height) / 2);
    }
    if (!this.mark || this.mark[1] < this.start || this.mark[0] > this.end) return;
    const left = clamped(this.mark[0]), width = Math.max(clamped(this.mark[1]) - left, 2);
    pen.fillStyle = theme.accent;
    pen.fillRect(left, RULER - 2, width, 2);
    pen.globalAlpha = 0.08;
    pen.fillRect(left, RULER, width, this.height);
    pen.globalAlpha = 1;
  }

  drawNames({ pen, theme }) {
    pen.clearRect(0, 0, GUTTER, this.height);
    pen.beginPath();
    pen.rect(0, 0, GUTTER - 6, this.height);
    pen.clip();
    pen.fillStyle = theme.faint;
    if (this.frames.length) pen.fillText('frame', 16, RULER + LANE / 2 + 1);
    for (const { name, colour, y } of this.lanes) {
      pen.fillStyle = colour;
      pen.fillRect(0, y + 5, 10, 10);
      pen.fillStyle = theme.ink;
      pen.fillText(name, 16, y + LANE / 2 + 1);
    }
  }
}
