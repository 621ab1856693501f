// The controls that choose what the whole page is about, and the list of its parts.
import { byId, link, make } from './dom.js';
import { firstAfter } from './track.js';
import { count, many } from './words.js';

function showGoTo(state) {
  const lists = { picture: state.run.pictures, frame: state.run.frames },
    unit = byId('go-unit'),
    number = byId('go-number');
  unit.append(
    ...Object.keys(lists)
      .filter((name) => lists[name].length)
      .map((name) => make('option', null, name)),
  );
  byId('go').hidden = !unit.length;
  if (!unit.length) return;
  unit.onchange = () =>
    Object.assign(number, { min: lists[unit.value][0].number, max: lists[unit.value].at(-1).number });
  unit.onchange();
  byId('go').onsubmit = (event) => {
    event.preventDefault();
    state.select(`${unit.value}:${number.valueAsNumber}`);
  };
  state.follow(['select'], () => {
    if (state.selection?.unit) unit.value = state.selection.unit;
    number.value = state.selection?.unit ? state.selection.number : '';
    unit.onchange();
  });
}

/** Steps through the late ones of a list, and starts again at the other end. */
function showStepper(state, element, unit, name, all) {
  const list = all.filter(({ isLate }) => isLate),
    label = make('span');
  if (!list.length) return;
  const after = (tick) => firstAfter(list.length, (index) => list[index].from, tick);
  const button = (text, ariaLabel, choose) =>
    make(
      'button',
      {
        ariaLabel,
        onclick: () => state.select(`${unit}:${list.at(choose(state.selection?.from ?? -1) % list.length).number}`),
      },
      text,
    );
  element.append(
    button('‹', `Previous ${name}`, (tick) => after(tick - 1) - 1),
    label,
    button('›', `Next ${name}`, after),
  );
  state.follow(['select'], () => {
    const { selection } = state,
      isHere = selection?.unit === unit && selection.isLate;
    label.textContent = `${isHere ? `${count(after(selection.from))} of ` : ''}${many(list.length, name)}`;
  });
}

export function showToolbar(state) {
  const { run } = state,
    find = byId('find'),
    hide = byId('hide-waiting');
  showGoTo(state);
  showStepper(state, byId('late'), 'picture', 'late picture', run.pictures);
  showStepper(state, byId('missed'), 'frame', 'missed frame', run.frames);
  byId('whole').onclick = () =>
    state.go({ select: null, view: `0:${run.ticks}`, zoom: null, routine: null, file: null });
  hide.onchange = () => state.go({ waiting: hide.checked ? null : 'shown' });
  find.oninput = () => state.amend({ find: find.value });
  state.follow(['waiting', 'find'], () => {
    hide.checked = !('waiting' in state.values);
    find.value = state.values.find ?? '';
  });
}

/** After the parts have hidden themselves or not. */
export function showContents() {
  byId('contents').append(
    ...[...document.querySelectorAll('section[data-title]:not([hidden])')].map((section) =>
      link(section.dataset.title, () => section.scrollIntoView()),
    ),
  );
}
