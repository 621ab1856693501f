// Making elements, and tips. Names reach the page only as text nodes and canvas text.

export const byId = (id) => document.getElementById(id);

/** An element with properties, and children that may be nodes, strings or nothing. */
export function make(tag, properties, ...children) {
  const { style, ...rest } = properties ?? {};
  const element = Object.assign(document.createElement(tag), rest);
  Object.assign(element.style, style);
  element.append(...children.filter(Boolean));
  return element;
}

export const link = (text, onclick) => make('button', { className: 'link', onclick }, text);

export function meter(share, background) {
  return make('span', { className: 'meter' }, make('i', { style: { width: `${100 * share}%`, background } }));
}

export function swatched(background, name) {
  return make('span', null, make('i', { className: 'swatch', style: { background } }), name);
}

export function addAlert(tone, title, text, action) {
  byId('alerts').append(
    make('div', { className: `alert ${tone}` }, make('b', null, title), make('span', null, text), action),
  );
}

export function addTile(title, value, detail, className = '') {
  byId('tiles').append(
    make(
      'div',
      { className: 'tile' },
      make('small', null, title),
      make('b', { className }, value),
      make('small', null, detail),
    ),
  );
}

function showTip(lines, x, y) {
  const tip = byId('tip');
  tip.hidden = !lines;
  if (!lines) return;
  tip.textContent = lines.filter(Boolean).join('\n');
  const below = y + tip.offsetHeight + 24 < innerHeight;
  tip.style.left = `${Math.max(0, Math.min(x + 14, document.documentElement.clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${y + (below ? 16 : -tip.offsetHeight - 8)}px`;
}

addEventListener('scroll', () => showTip(null));
addEventListener('pointerdown', () => showTip(null), true);

/** `describe` returns the tip's lines for a pointer event, or null. A finger's tip stays until the
 * next touch, and a button has its tip while it has the keyboard's focus. */
export function addTip(element, describe) {
  const point = (event) => showTip(describe(event), event.clientX, event.clientY);
  element.addEventListener('pointermove', point);
  element.addEventListener('pointerdown', point);
  element.addEventListener('pointerleave', ({ pointerType }) => pointerType === 'touch' || showTip(null));
  if (element.tagName !== 'BUTTON') return element;
  element.addEventListener('blur', () => showTip(null));
  element.addEventListener('focus', () => {
    const { left, bottom } = element.getBoundingClientRect();
    if (element.matches(':focus-visible')) showTip(describe(), left, bottom - 12);
  });
  return element;
}

/** Runs the action that `actions` has for a key, unless the browser's own shortcuts are meant. */
export function onKeys(element, actions) {
  element.addEventListener('keydown', (event) => {
    if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key](event);
  });
}
