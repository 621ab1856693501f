// What the load chart and the timeline share: a sheet to draw on, and the pointer's gestures.

export const DARK_INK = '#10141a';
const DRAG_PIXELS = 4;

/** Maps a stretch of the run onto a canvas, to the right of a gutter for names. */
export class Scale {
  constructor(canvas, from, to) {
    const width = canvas.clientWidth,
      left = width < 600 ? 76 : 130;
    Object.assign(this, { from, to, width, left, perTick: Math.max(width - left, 1) / (to - from) });
  }

  x(tick) {
    return this.left + (tick - this.from) * this.perTick;
  }
  clamped(tick) {
    return Math.min(Math.max(this.x(tick), this.left), this.width);
  }
  tickAt(x) {
    return this.from + (x - this.left) / this.perTick;
  }
}

/** A canvas that has been sized for the display and cleared. Units are CSS pixels. */
export class Sheet extends Scale {
  constructor(canvas, height, from, to) {
    super(canvas, from, to);
    const style = getComputedStyle(canvas);
    this.theme = Object.fromEntries(
      ['ink', 'faint', 'line', 'card', 'accent', 'bad', 'warning'].map((name) => [
        name,
        style.getPropertyValue(`--${name}`),
      ]),
    );
    canvas.style.height = `${height}px`;
    canvas.width = this.width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    this.pen = Object.assign(canvas.getContext('2d'), { font: '11px system-ui, sans-serif', textBaseline: 'middle' });
    this.pen.scale(devicePixelRatio, devicePixelRatio);
  }

  rectangle(colour, x, y, width, height, alpha = 1) {
    this.pen.fillStyle = colour;
    this.pen.globalAlpha = alpha;
    this.pen.fillRect(x, y, width, height);
    this.pen.globalAlpha = 1;
  }

  /** Cuts the text short if it is wider than `room`. */
  text(colour, text, x, y, room = Infinity) {
    if (room < 18) return;
    const { width } = this.pen.measureText(text);
    this.pen.fillStyle = colour;
    this.pen.fillText(width > room ? `${text.slice(0, Math.max((text.length * room) / width - 2, 1))}…` : text, x, y);
  }

  /** A box between two ticks, with a label if there is room. */
  box(colour, from, to, y, height, { label, ink = DARK_INK, alpha = 1 } = {}) {
    const left = this.clamped(from),
      width = this.clamped(to) - left;
    this.rectangle(colour, left, y, width > 3 ? width - 0.7 : Math.max(width, 1), height, alpha);
    if (label) this.text(ink, label, left + 3, y + height / 2 + 0.5, width - 5);
  }
}

export function onLayoutChange(canvas, redraw) {
  let width = canvas.clientWidth;
  new ResizeObserver(() => {
    if (width !== canvas.clientWidth) requestAnimationFrame(redraw);
    width = canvas.clientWidth;
  }).observe(canvas);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);
}

/** Calls `click` with an event. For a drag it calls `begin` with the first event, and what that
 * returns with each later x and whether it is the last. */
export function onGestures(canvas, click, begin) {
  let first = null,
    drag = null;
  canvas.addEventListener('pointerdown', (event) => {
    if (event.button) return;
    const { offsetX, offsetY, shiftKey, pointerType } = event;
    first = { offsetX, offsetY, shiftKey, pointerType };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener('pointermove', ({ offsetX }) => {
    if (first && Math.abs(offsetX - first.offsetX) > DRAG_PIXELS) drag ??= begin(first);
    drag?.(offsetX, false);
  });
  canvas.addEventListener('pointerup', ({ offsetX }) => {
    if (drag) drag(offsetX, true);
    else if (first) click(first);
  });
  canvas.addEventListener('lostpointercapture', () => {
    first = null;
    drag = null;
  });
}
