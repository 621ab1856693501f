'use strict';
// What every part of the page uses. Names reach the page only as text nodes and canvas text.

const byId = (id) => document.getElementById(id);

/** An element with properties, and children that may be nodes, strings or null. */
function make(tag, properties, ...children) {
  const { style, ...rest } = properties ?? {};
  const element = Object.assign(document.createElement(tag), rest);
  Object.assign(element.style, style);
  element.append(...children.filter((child) => child != null));
  return element;
}

const link = (text, onclick) => make('button', { className: 'link', onclick }, text);

/** Numeric columns have headings that start with `>`. */
function fillTable(table, headings, rows) {
  const cell = (tag, content, column) =>
    make(tag, { className: headings[column].startsWith('>') ? 'number' : '' }, content);
  table.replaceChildren(
    make('tr', null, ...headings.map((text, column) => cell('th', text.replace('>', ''), column))),
    ...rows.map((row) => make('tr', null, ...row.map((item, column) => cell('td', item, column)))));
  return table;
}

function meter(share, colour) {
  return make('span', { className: 'meter' },
    make('i', { style: { width: `${100 * share}%`, background: colour } }));
}

function showTip(event, lines) {
  const tip = byId('tip');
  tip.hidden = !lines;
  if (!lines) return;
  tip.textContent = lines.filter(Boolean).join('\n');
  const below = event.clientY + tip.offsetHeight + 24 < innerHeight;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - 440))}px`;
  tip.style.top = `${event.clientY + (below ? 16 : -tip.offsetHeight - 8)}px`;
}

/** `describe` returns the tip's lines for a pointer event, or null. */
function addTip(element, describe) {
  element.addEventListener('pointermove', (event) => showTip(event, describe(event)));
  element.addEventListener('pointerleave', (event) => showTip(event, null));
  return element;
}

/** Sizes a canvas for the display and clears it. Units are CSS pixels. */
function beginDrawing(canvas, height) {
  const width = canvas.clientWidth, style = getComputedStyle(canvas);
  canvas.style.height = `${height}px`;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '12px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  const theme = Object.fromEntries(['ink', 'faint', 'line', 'card', 'accent', 'bad']
    .map((name) => [name, style.getPropertyValue(`--${name}`)]));
  return { pen, width, theme };
}

function onLayoutChange(element, redraw) {
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(element.parentElement);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);
}

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const DECIMAL = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });
const count = (value) => (value == null ? '' : WHOLE.format(value));
const decimal = (value) => DECIMAL.format(value);
const many = (value, one, several) => `${count(value)} ${value === 1 ? one : several}`;
const percent = (share) => `${(100 * share || 0).toFixed(share > 0 && share < 0.01 ? 2 : 1)}%`;
const address = (value) => `$${value.toString(16).toUpperCase().padStart(4, '0')}`;
const busyTicks = (entry) => (entry.ticks ?? entry.self_ticks) - entry.wait_ticks;

const PALETTE = ['#5b9bf0', '#f5a142', '#5cc48c', '#ee7b8b', '#ab8cf0', '#45c2cf', '#d9c13f',
  '#e58ad0', '#9cc457', '#c99a76', '#8fa3f5', '#f08a5d'];

/** A report's data, with the ways of showing its times and tasks. */
class Run {
  constructor(data) {
    Object.assign(this, data);
    const { tasks, run, program } = this.figures;
    this.ticks = Math.max(run.ticks, 1);
    this.isLynx = ['lynx1', 'lynx2'].includes(program.machine);
    const worst = this.figures.frames?.worst;
    this.worstFrame = worst?.find(({ loading }) => !loading) ?? worst?.[0];
    this.ranked = [...tasks.keys()].sort((a, b) => busyTicks(tasks[b]) - busyTicks(tasks[a]));
    this.colours = tasks.map(() => '#a3abb8');
    this.ranked.filter((task) => !['idle', 'boot'].includes(tasks[task].kind))
      .forEach((task, rank) => { this.colours[task] = PALETTE[rank % PALETTE.length]; });
  }

  taskName(task) { return this.figures.tasks[task].name; }

  /** A length of time; or a moment, given precisely enough to tell it from one `step` later. */
  time(ticks, step) {
    if (!this.isLynx) return `${count(ticks)} cycles`;
    const perSecond = this.figures.run.ticks_per_second, seconds = ticks / perSecond;
    const [unit, scale] = seconds >= 1 ? ['s', 1] : seconds >= 1e-3 ? ['ms', 1e3] : ['µs', 1e6];
    const digits = step ? Math.ceil(-Math.log10(step / perSecond * scale) - 1e-9) : unit === 'µs' ? 1 : 2;
    return `${(seconds * scale).toFixed(Math.max(digits, 0))} ${unit}`;
  }
}
