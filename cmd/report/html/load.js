// Busy time per frame, stacked by task. Where frames outnumber pixels, the busiest is drawn.

function showLoad(run, timeline) {
  const HEIGHT = 124, TOP = 8, FLOOR = 106;
  const canvas = byId('load');
  byId('frames').hidden = !run.columns.length;
  if (!run.columns.length) return;
  const rank = new Map(run.ranked.map((task, index) => [task, index]));
  const frames = run.columns.map(([number, start, end, busy, ...pairs]) => ({
    number, start, busy, ticks: end - start,
    loads: pairs.flatMap((task, i) => (i % 2 ? [] : [[task, pairs[i + 1]]]))
      .sort(([a], [b]) => rank.get(a) - rank.get(b)),
  }));
  let bars = [];

  function chooseBars(room) {
    const length = Math.min(frames.length, Math.max(room, 1));
    bars = [];
    frames.forEach((frame, index) => {
      const bar = Math.floor(index * length / frames.length);
      if (!bars[bar] || frame.busy > bars[bar].busy) bars[bar] = frame;
    });
    byId('load-hint').textContent = 'Click a frame to see it on the timeline.' +
      (run.figures.frames.missed ? ' Red marks the worst of the missed.' : '') +
      (length < frames.length || run.stride > 1 ? ' Each bar is the busiest of several.' : '');
  }

  function drawBars(pen, room) {
    const edge = (index) => GUTTER + Math.round(index * room / bars.length);
    bars.forEach((frame, index) => {
      const width = edge(index + 1) - edge(index);
      let y = FLOOR;
      for (const [task, ticks] of frame.loads) {
        const height = ticks / frame.ticks * (FLOOR - TOP);
        pen.fillStyle = run.colours[task];
        pen.fillRect(edge(index), y -= height, width - (width > 4), height);
      }
    });
  }

  function draw() {
    const { pen, width, theme } = beginDrawing(canvas, HEIGHT), room = width - GUTTER;
    chooseBars(room);
    for (const share of [0, 0.5, 1]) {
      const y = FLOOR - share * (FLOOR - TOP);
      pen.fillStyle = theme.line;
      pen.fillRect(GUTTER, y, room, 1);
      pen.fillStyle = theme.faint;
      pen.textAlign = 'right';
      pen.fillText(share === 1 ? 'the whole frame' : `${100 * share}%`, GUTTER - 8, y);
    }
    pen.fillText(`frame ${frames.at(-1).number}`, width, FLOOR + 12);
    pen.textAlign = 'left';
    pen.fillText(`frame ${frames[0].number}`, GUTTER, FLOOR + 12);
    drawBars(pen, room);
    pen.fillStyle = theme.bad;
    for (const { tick } of run.figures.frames.worst.filter(({ missed }) => missed)) pen.fillRect(x(tick), 0, 4, 5);
    markView();
  }

  function x(tick) {
    const width = canvas.clientWidth, next = bars.findIndex((frame) => frame.start + frame.ticks > tick);
    if (next < 0) return width;
    const within = Math.max((tick - bars[next].start) / bars[next].ticks, 0);
    return GUTTER + (next + within) * (width - GUTTER) / bars.length;
  }

  function markView() {
    const left = x(timeline.start), right = x(timeline.end);
    Object.assign(byId('in-view').style, { left: `${left}px`, width: `${Math.max(right - left, 1)}px` });
  }

  const frameAt = (event) =>
    bars[Math.floor((event.offsetX - GUTTER) / (canvas.clientWidth - GUTTER) * bars.length)];
  canvas.onclick = (event) => {
    const frame = frameAt(event);
    if (frame) timeline.goTo(frame.start, frame.ticks);
  };
  addTip(canvas, (event) => {
    const frame = frameAt(event);
    return frame && [`Frame ${frame.number}: ${percent(frame.busy / frame.ticks)} busy`,
      ...[...frame.loads].sort((a, b) => b[1] - a[1]).slice(0, 8)
        .map(([task, ticks]) => `${run.taskName(task)} ${percent(ticks / frame.ticks)}`)];
  });
  timeline.onview = markView;
  onLayoutChange(canvas, draw);
}
