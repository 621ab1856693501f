// The page of a comparison: old beside new. compare/html.c writes its data after it.
import { Difference } from './difference.js';
import { addAlert, addTile, byId, make } from './dom.js';
import { Flame } from './flame.js';
import { Table } from './table.js';
import { decimal, isFound, many, sayAmount, sayBrokenBudget, where } from './words.js';

const HEADLINES = [
  ['Pictures a second', 'count', ({ pictures }) => pictures?.rate || null],
  ['Work per picture', 'ticks', ({ pictures }) => pictures?.work_ticks?.mean],
  ['Worst picture', 'ticks', ({ pictures }) => pictures?.work_ticks?.max],
  ['Missed frames', 'count', ({ frames }) => frames?.missed],
  ['Context switch', 'cycles', ({ switches }) => switches.cost_cycles?.mean],
  ['Hazards', 'count', ({ hazards }) => hazards.length],
];

function sayRatio(before, after) {
  if (before === after || (before == null && after == null)) return '';
  if (!before || after == null) return after ? 'new' : 'gone';
  return `${after > before ? '+' : '−'}${decimal((100 * Math.abs(after - before)) / before)}%`;
}

const toneOf = (before, after) => (after > before ? 'bad' : after < before ? 'good' : '');

function showVerdict({ result, headline, before, after }) {
  document.title = `${result.new} against ${result.old} – qprof`;
  byId('program').textContent = `${result.new} against ${result.old}`;
  byId('about').textContent = after.figures.program.machine;
  if (result.error) addAlert('bad', 'Failed', result.error);
  if (headline) addAlert('bad', many(result.regressions, 'regression'), headline.replace('regression: ', ''));
  else if (!result.error)
    addAlert('good', result.changes.length || result.functions.length ? 'No regression' : 'No change', '');
  for (const { message } of result.notes) addAlert('warning', 'Note', message);
  if (result.diverged) {
    addAlert(
      'warning',
      'Diverged',
      `The runs showed different pictures${
        result.diverged_picture == null ? '' : `, first at picture ${result.diverged_picture}`
      }, so costs may differ for that reason alone.`,
    );
  }
  for (const budget of result.budgets ?? [])
    if (!budget.ok) addAlert('bad', 'Budget broken', sayBrokenBudget(after.figures, budget));
  for (const [title, unit, read] of HEADLINES) {
    const values = [before, after].map(({ figures }) => read(figures));
    const [was, is] = values.map((value) => sayAmount(after.figures, value && Number(value.toFixed(1)), unit));
    if (values.some((value) => value != null)) addTile(title, is, was === is ? 'as before' : `was ${was}`);
  }
}

function showChanges({ result, after: { figures } }) {
  const verdict = ({ regression, chance, doubt, tolerance }) =>
    regression ? (doubt ? 'in doubt' : chance ? 'hidden by chance' : `over ${tolerance}`) : chance ? 'no: chance' : '';
  byId('change-list').hidden = !result.changes.length;
  new Table(byId('changes'), [
    { title: 'Metric', isText: true, value: ({ metric }) => metric },
    ...[
      ['Old', 'old'],
      ['New', 'new'],
    ].map(([title, key]) => ({ title, cell: (change) => sayAmount(figures, change[key], change.unit) })),
    {
      title: 'Change',
      value: (change) => change.new / change.old || 0,
      cell: (change) => sayRatio(change.old, change.new),
    },
    {
      title: 'Fails',
      isText: true,
      value: verdict,
      cell: (change) => make('b', { className: change.regression ? 'bad' : 'hint' }, verdict(change)),
    },
  ]).show(result.changes);
}

/** Red has grown and blue has shrunk, more deeply the more of the box the change is. */
function colourChange({ before = 0, after = 0 }) {
  const depth = Math.sqrt(Math.abs(after - before) / Math.max(before, after));
  return `color-mix(in srgb, ${after > before ? '#ff5a4d' : '#4d9bff'} ${100 * depth}%, #dfe2e8)`;
}

function showDifference(difference) {
  const side = byId('side'),
    find = byId('find'),
    { root, routines } = difference;
  const table = new Table(
    byId('routines'),
    [
      { title: 'Routine', isText: true, value: ({ name }) => name },
      ...[
        ['Old', 'before'],
        ['New', 'after'],
      ].map(([title, key]) => ({ title, value: (row) => row[key], cell: (row) => difference.say(row[key]) })),
      {
        title: 'Change',
        value: ({ before, after }) => Math.abs(after - before),
        cell: (row) => make('span', { className: toneOf(row.before, row.after) }, difference.sayChange(row)),
      },
      { title: '', cell: ({ before, after }) => sayRatio(before, after) },
      { title: 'Old cycles a call', value: ({ beforeCall }) => beforeCall },
      { title: 'New', value: ({ afterCall }) => afterCall },
      { title: 'Where', isText: true, value: ({ routine }) => where(routine) },
    ],
    4,
  );
  const read = () => new URLSearchParams(location.hash.slice(1));
  const go = (key, value) => {
    location.hash = new URLSearchParams({ ...Object.fromEntries(read()), [key]: value });
  };
  const flame = new Flame(byId('flame'), {
    colour: colourChange,
    describe: (branch) => [
      branch.name,
      `old ${difference.say(branch.before ?? 0)}`,
      `new ${difference.say(branch.after ?? 0)}`,
      `${difference.sayChange(branch)} ${sayRatio(branch.before, branch.after)}`,
    ],
    isDim: ({ name }) => !isFound(routines.get(name)?.routine ?? { name }, find.value),
    pick: ({ path }) => go('zoom', path.join('\n')),
  });
  const draw = () => {
    side.value = read().get('side') === 'before' ? 'before' : 'after';
    flame.draw(root.follow(read().get('zoom')?.split('\n') ?? [], side.value), side.value);
    table.show(
      [...routines.values()].filter(({ routine }) => isFound(routine, find.value)),
      { whenEmpty: 'No match.' },
    );
  };
  byId('routines-hint').textContent = `${difference.scope} Each routine's own.`;
  byId('flame-hint').textContent = `${difference.scope} Red grew and blue shrank.${
    difference.hasCalls ? '' : ' A saved report has no callers; compare two programs to see them.'
  }`;
  side.onchange = () => go('side', side.value);
  find.oninput = draw;
  addEventListener('hashchange', draw);
  draw();
}

function showTaskPairs({ before, after }) {
  const [old, now] = [before, after].map(
    ({ figures }) => new Map(figures.tasks.map((task) => [task.name, task.run_cycles])),
  );
  const pair = (title, field) => [
    { title: `Old ${title}`, value: (name) => old.get(name)?.[field] },
    { title: 'New', value: (name) => now.get(name)?.[field] },
    {
      title: '',
      cell: (name) =>
        make(
          'span',
          { className: toneOf(old.get(name)?.[field], now.get(name)?.[field]) },
          sayRatio(old.get(name)?.[field], now.get(name)?.[field]),
        ),
    },
  ];
  new Table(
    byId('tasks'),
    [{ title: 'Task', isText: true, value: (name) => name }, ...pair('mean', 'mean'), ...pair('most', 'max')],
    3,
  ).show([...new Set([...now.keys(), ...old.keys()])]);
}

const comparison = JSON.parse(byId('data').textContent);
showVerdict(comparison);
showChanges(comparison);
showDifference(new Difference(comparison));
showTaskPairs(comparison);
