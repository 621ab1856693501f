// The panel that stays in view: what is selected, who spent its time, and the chosen routine.
import { byId, link, make, swatched } from './dom.js';
import { chooseRoutine } from './profile.js';
import { overlapping } from './track.js';
import { hex, percent, where } from './words.js';

const DETAIL_ROWS = 6;

const paragraph = (text, className = '') => text && make('p', { className }, text);

/** `rows` are pairs of a label and an amount. */
function shortList(title, rows) {
  return (
    rows.length &&
    make(
      'div',
      null,
      make('h3', null, title),
      make(
        'table',
        null,
        ...rows.map(([label, amount]) =>
          make('tr', null, make('td', null, label), make('td', { className: 'number' }, amount)),
        ),
      ),
    )
  );
}

const topOf = (list, value) =>
  list
    .filter(value)
    .sort((a, b) => value(b) - value(a))
    .slice(0, DETAIL_ROWS);

function describeScreens({ run, selection, closeup }) {
  const { from, to } = selection ?? {};
  const shown = closeup ?? (selection && run.closeups.findLast((other) => other.from < to && other.to > from));
  const isEnd = !selection || to === run.ticks;
  const [picture] = shown ? overlapping(run.pictures, shown.from, shown.to) : [];
  const images = [
    [shown?.screen, picture ? `Picture ${picture.number}` : 'The screen'],
    [shown?.overdraw, 'Overdraw: lighter is more'],
    [isEnd && !shown?.screen && run.screen, 'The last screen'],
  ];
  return make(
    'div',
    { className: 'screens' },
    ...images.map(
      ([src, alt]) => src && make('figure', null, make('img', { src, alt }), make('figcaption', null, alt)),
    ),
  );
}

/** Links to the picture and the frames that a selection lies in. */
function describePlace(state) {
  const {
    run,
    selection: { from, to, unit },
  } = state;
  const links = [
    ['picture', run.pictures],
    ['frame', run.frames],
  ]
    .filter(([name]) => name !== unit)
    .flatMap(([name, list]) => {
      const found = overlapping(list, Math.min(from, run.ticks - 1), Math.max(to, from + 1));
      const goTo = ({ number }, prefix) => link(`${prefix}${number}`, () => state.select(`${name}:${number}`));
      return found.length
        ? ['; ', goTo(found[0], `${name} `), ...(found.length > 1 ? [' to ', goTo(found.at(-1), '')] : [])]
        : [];
    });
  return make('p', null, `At ${run.time(from, Math.max((to - from) / 10, 1))}`, ...links, '.');
}

/** The options with which a run holds a selection in full detail. A picture is on the screen only
 * after its end, so two more follow it. */
function replayOptions({ run, selection: { from, to, unit, number } }) {
  if (unit === 'picture') return `--from-picture ${number} --pictures 3`;
  if (!run.figures.frames) return `--cycles ${to}`;
  const frames = overlapping(run.frames, from, Math.max(to, from + 1));
  return frames.length ? `--from-frame ${frames[0].number} --frames ${frames.length}` : null;
}

function describeReplay(state) {
  const { run, costs, selection, closeup } = state,
    options = replayOptions(state);
  const lacksCalls = overlapping(run.stretches, costs.from, costs.to).some(({ packed }) => !packed);
  if (!options || !(lacksCalls || (selection.unit === 'picture' && !closeup))) return null;
  return make(
    'div',
    null,
    make('h3', null, lacksCalls ? 'To see it call by call' : 'To see its screen and its lines'),
    make('code', { className: 'command' }, `${run.command} ${options} -o detail.html`),
  );
}

function describeRoutine(state, source) {
  const {
      run,
      costs,
      chosen: { routine, index, self, total },
    } = state,
    { callers, callees } = costs.neighbours(index);
  const routineRows = (pairs) =>
    pairs
      .slice(0, DETAIL_ROWS)
      .map(([other, ticks]) => [
        link(run.figures.functions[other].name, () => chooseRoutine(state, other)),
        run.time(ticks),
      ]);
  const { own, reason } = source.excerpt(index);
  return make(
    'div',
    { id: 'routine' },
    make(
      'h3',
      null,
      `${routine.name} `,
      link(where(routine), () => byId('annotated').scrollIntoView()),
    ),
    paragraph(`${run.time(self)} of its own, ${run.time(total)} with what it calls.`),
    paragraph(reason, 'hint'),
    shortList('Called by', routineRows(callers)),
    shortList('Calls', routineRows(callees)),
    shortList(
      'Its dearest lines in the whole run',
      topOf([...own], (row) => row.total)
        .slice(0, 4)
        .map((row) => [
          make('code', null, `${row.place} ${row.text.trim().replace(/\s+/g, ' ')}`),
          run.time(row.total),
        ]),
    ),
  );
}

function describeCosts(state) {
  const { run, costs, selection } = state,
    length = costs.to - costs.from;
  const isWider = selection && length > selection.to - selection.from;
  const whole = isWider ? `the ${run.time(length)} around it` : `its ${run.time(length)}`;
  return [
    paragraph(`Of ${whole}, ${percent(costs.busy / length)} is busy.`),
    describeScreens(state),
    shortList(
      'Tasks',
      topOf(costs.tasks, ({ busy }) => busy).map(({ task, index, busy }) => [
        swatched(run.colours[index], task.name),
        run.time(busy),
      ]),
    ),
    shortList(
      'Routines, by own time',
      topOf(costs.routines, ({ self }) => self).map(({ routine, index, self }) => [
        link(routine.name, () => chooseRoutine(state, index, true)),
        run.time(self),
      ]),
    ),
  ];
}

function describeSteps(steps = []) {
  const byte = (value) => hex(value).slice(-2);
  return shortList(
    'The last instructions',
    steps.map(({ place, text, a, x, y }) => [
      make('code', null, `${place}: ${text}`),
      `A ${byte(a)} X ${byte(x)} Y ${byte(y)}`,
    ]),
  );
}

export function showDetails(state, source) {
  const details = byId('details');
  details.open = getComputedStyle(details).position !== 'fixed';
  state.follow(['select', 'waiting', 'routine'], () => {
    const { selection, chosen } = state,
      hadFocus = byId('facts').contains(document.activeElement);
    byId('selected').textContent = selection?.title ?? 'The whole run';
    byId('facts').replaceChildren(
      make(
        'div',
        null,
        ...(selection?.facts.map((fact) => paragraph(fact)) ?? []),
        selection && describePlace(state),
        describeSteps(selection?.steps),
        chosen && describeRoutine(state, source),
        chosen && make('hr'),
        ...describeCosts(state),
        selection && describeReplay(state),
      ),
    );
    details.open ||= Boolean(selection || chosen);
    details.scrollTop = 0;
    if (hadFocus) byId('selected').focus({ preventScroll: true });
  });
}
