// The page of a run, and that of a comparison, as a reader uses them.
import assert from 'node:assert/strict';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { drawn, pageOf, pageTest, rowsOf } from './browser.js';
import { GAME, path, qprof, renamedGame } from './support.js';

const DESKTOP = ['desktop'];
const spiky = pageOf('spiky', 1, [
  'run',
  GAME,
  '-D',
  'SPIKE=10',
  '--budget',
  'frames.missed<=0',
  '--budget',
  'frames.busy_ticks.max<=10ms',
  '--zone',
  'jobs=draw..score',
  '--watch',
  'picture',
]);
const world = pageOf('world', 0, ['run', 'world', '--seconds', '4']);
const oids = pageOf('oids', 0, ['run', 'oids', '--seconds', '3']);
const long = pageOf('long', 0, () => {
  qprof(0, 'build', 'oids', '-o', 'long.lnx');
  return ['run', path('long.lnx'), '--seconds', '600'];
});
const jerky = pageOf('jerky', 0, () => {
  writeFileSync(path('press.txt'), Array.from({ length: 98 }, (_, n) => `${50 + 10 * n} B\n${51 + 10 * n}\n`).join(''));
  return ['run', GAME, '--input', 'press.txt', '--frames', '1100'];
});

const viewOf = (page) =>
  page.locator('#range').evaluate(({ dataset }) => ({ from: Number(dataset.from), to: Number(dataset.to) }));
const title = (page) => page.textContent('#selected');
const press = (page, selector, hasText) => page.choose(page.locator(selector, { hasText }).first());
const milliseconds = (ticks) => `${(ticks / 16000).toFixed(2)} ms`;
const ticksOf = (time) => parseFloat(time) * { s: 16e6, ms: 16000, µs: 16 }[time.split(' ')[1]];

async function goTo(page, unit, number) {
  await page.selectOption('#go-unit', unit);
  await page.focus('#go-number');
  await page.keyboard.press('Control+a');
  await page.keyboard.type(String(number));
  await page.keyboard.press('Enter');
}

async function assertShows(page, tick, ticks) {
  const { from, to } = await viewOf(page);
  assert.ok(from <= tick && tick + ticks <= to && to - from <= Math.max(2 * ticks, 3000), `${tick} in ${from}..${to}`);
}

/** The x of a tick on a canvas that shows a view. */
async function xOf(canvas, tick, { from, to }) {
  const { width } = await canvas.boundingBox(),
    gutter = width < 600 ? 76 : 130;
  return gutter + ((tick - from) / (to - from)) * (width - gutter);
}

/** What the timeline's tips say at a tick, from top to bottom. */
async function tipsAt(page, tick) {
  const canvas = page.locator('#timeline'),
    x = await xOf(canvas, tick, await viewOf(page));
  await drawn(page);
  return canvas.evaluate((element, offset) => {
    const { left, top, height } = element.getBoundingClientRect(),
      tip = document.getElementById('tip'),
      tips = [];
    for (let y = 22; y < height; y += 5) {
      element.dispatchEvent(new PointerEvent('pointermove', { clientX: left + offset, clientY: top + y }));
      if (!tip.hidden) tips.push({ y, text: tip.textContent });
    }
    return tips.map((found) => ({ ...found, x: offset }));
  }, x);
}

const tipAt = async (page, tick, pattern) => (await tipsAt(page, tick)).find(({ text }) => pattern.test(text));

pageTest('it opens with the answer, at the worst picture', spiky, async (page, { pictures }) => {
  assert.match(await page.textContent('#tiles'), /Context switch24 cycles.*1 of 30 missed.*0 of 2 kept/);
  assert.match(await page.textContent('#alerts'), /frames.missed is 1, and must be <= 0.*must be <= 10.00 ms/);
  assert.match(await page.textContent('#budgets'), /<= 10.00 ms/);
  await assertShows(page, pictures.worst[0].tick, pictures.worst[0].interval_ticks);
});

pageTest('the address keeps the view, and going back undoes one step', spiky, async (page) => {
  const look = async () => [
    await title(page),
    await viewOf(page),
    await page.textContent('#code-title'),
    await rowsOf(page, '#routines'),
  ];
  await goTo(page, 'picture', 5);
  await press(page, '#zoom-in');
  const first = await look();
  await press(page, '#routines td button', 'score');
  const second = await look();
  assert.notDeepEqual(second, first);
  await page.reload();
  assert.deepEqual(await look(), second);
  await page.evaluate(() => history.back());
  await page.waitForFunction(() => !location.hash.includes('score'));
  assert.deepEqual(await look(), first);
});

pageTest('every missed frame is marked, and has its own routines', jerky, async (page, { frames, run }) => {
  assert.equal(frames.missed, 98);
  assert.match(await page.textContent('#toolbar'), /98 late pictures.*98 missed frames/s);
  const marks = await page.locator('#load').evaluate((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 10, canvas.width, 1);
    return data.filter((alpha, i) => i % 4 === 3 && alpha > 0).length;
  });
  assert.ok(marks >= 2 * 98, `${marks}`);
  await press(page, '[aria-label="Previous missed frame"]');
  assert.match(await page.textContent('#missed'), /98 of 98/);
  assert.equal(await title(page), 'Frame 1020 (missed)');
  await press(page, '[aria-label="Next missed frame"]');
  await press(page, '[aria-label="Next missed frame"]');
  assert.equal(await title(page), 'Frame 60 (missed)');

  const load = page.locator('#load'),
    tick = (500.5 - run.start_frame) * frames.period_ticks;
  await page.choose(load, { position: { x: await xOf(load, tick, { from: 0, to: run.ticks }), y: 11 } });
  assert.match(await title(page), /^Frame (490|500|510) \(missed\)$/);
  assert.equal((await rowsOf(page, '#routines'))[0][0], 'explode');
  await goTo(page, 'frame', 55);
  assert.ok((await rowsOf(page, '#routines')).every(([name]) => name !== 'explode'));
  await press(page, '[aria-label="Previous late picture"]');
  assert.equal(await page.locator('#facts img').evaluate((image) => image.naturalWidth), 160);
  assert.match(await page.textContent('#rows'), /12,800[\d,]*\d+@inner: dex/); // 50 times 256
});

pageTest('the ninth minute of ten has its routines and a command', long, async (page, { run }) => {
  assert.ok(statSync(path('long.html')).size < 15e6);
  const load = page.locator('#load');
  await page.choose(load, { position: { x: await xOf(load, 0.85 * run.ticks, { from: 0, to: run.ticks }), y: 60 } });
  const number = Number(/^Picture (\d+)/.exec(await title(page))[1]);
  assert.ok(Math.abs(number / 59.9 - 510) < 5);
  await goTo(page, 'picture', 30001);
  const tasks = await rowsOf(page, '#tasks'),
    command = await page.textContent('#facts .command');
  assert.ok((await rowsOf(page, '#routines')).length > 10);
  assert.match(await page.textContent('#facts'), /frame \d+/);
  assert.equal(command, 'qprof run long.lnx --from-picture 30001 --pictures 3 -o detail.html');
  if (!statSync(path('detail.html'), { throwIfNoEntry: false })) qprof(0, ...command.split(' ').slice(1));
  await page.goto(page.url().replace('long.html', 'detail.html'));
  assert.equal(await title(page), 'Picture 30001');
  assert.deepEqual((await rowsOf(page, '#tasks'))[0].slice(0, 2), tasks[0].slice(0, 2));
  assert.equal(await page.locator('#facts img').count(), 2);
});

pageTest(
  'pictures whose small calls are left out still add up to each task',
  long,
  async (page, { run }) => {
    const busyTimes = async () => (await rowsOf(page, '#tasks')).slice(0, 12).map((row) => row.slice(0, 2));
    const whole = await busyTimes();
    await page.evaluate((ticks) => {
      location.hash = `select=range:1:${ticks}`;
    }, run.ticks);
    await page.waitForFunction(() =>
      document.getElementById('flame-hint').textContent.includes('only the main routines'),
    );
    assert.deepEqual(await busyTimes(), whole);
  },
  DESKTOP,
);

pageTest('a box of the flame graph gives its source and its callers', spiky, async (page) => {
  await press(page, '#flame button', 'explode');
  assert.equal(
    await page.locator('#flame button', { hasText: 'explode' }).evaluate(({ style }) => style.width),
    '100%',
  );
  assert.match(await page.textContent('#routine'), /^explode game.s:\d+.*Called by.*bne @inner/);
  assert.match(await page.textContent('#rows'), /@inner: dex/);
});

pageTest('a routine has all the lines charged to it, in view', world, async (page, { functions }) => {
  const { name, self_cycles: cycles } = functions.find((routine) => routine.name.includes('read_piece'));
  await page.fill('#find', name);
  await press(page, '#routines td button', name);
  const [code, seen] = await page.evaluate(async () => {
    const listing = document.getElementById('listing'),
      rows = new Map();
    const box = listing.querySelector('.chosen span:last-child').getBoundingClientRect();
    for (let top = 0; top < listing.scrollHeight; top += 600) {
      listing.scrollTop = top;
      listing.dispatchEvent(new Event('scroll'));
      for (const row of listing.querySelectorAll('.row:not(.other)'))
        rows.set(row.style.top, row.children[2].textContent);
    }
    return [box.toJSON(), [...rows.values()].reduce((sum, text) => sum + Number(text.replaceAll(',', '')), 0)];
  });
  assert.ok(Math.abs(seen / cycles - 1) < 0.02, `${seen} of ${cycles}`);
  const { width, height } = page.viewportSize();
  assert.ok(code.left < width / 2 && code.top > 0 && code.bottom < height, JSON.stringify(code));
});

pageTest('the code opens at the busiest work, with Suzy in its cost', oids, async (page, { functions }) => {
  const [busiest] = functions.toSorted((a, b) => b.self_ticks - b.wait_ticks - a.self_ticks + a.wait_ticks);
  assert.equal(await page.textContent('#code-title'), `Code of ${busiest.name}`);
  const [total, , cycles] = await page.locator('#rows .chosen span').allTextContents();
  assert.ok(ticksOf(total) > 50 * Number(cycles.replaceAll(',', '')), `${total} for ${cycles} cycles`);
});

pageTest('a routine that ran no code says so', oids, async (page) => {
  for (const name of ['_title', 'callmain']) {
    await page.fill('#find', name);
    await press(page, '#routines td button', new RegExp(`^${name}$`));
    assert.match(await page.textContent('#no-code'), new RegExp(`^${name} ran no instruction`));
  }
});

pageTest(
  'the worst picture names its tasks, and has its sprites',
  oids,
  async (
    page,
    {
      pictures: {
        worst: [worst],
        overdraw,
      },
    },
  ) => {
    const colours = await page.locator('#tasks .swatch').evaluateAll((all) => all.map(({ style }) => style.background));
    assert.equal(new Set(colours).size, colours.length);
    await press(page, '#worst-cases button', 'Picture');
    assert.equal(await title(page), `Picture ${worst.picture}`);
    const [biggest] = worst.tasks,
      [routine] = worst.functions;
    assert.deepEqual((await rowsOf(page, '#tasks'))[0].slice(0, 2), [biggest.name, milliseconds(biggest.ticks)]);
    assert.deepEqual((await rowsOf(page, '#routines'))[0].slice(0, 2), [routine.name, milliseconds(routine.ticks)]);
    const pixels = (await rowsOf(page, '#sprites')).reduce((sum, row) => sum + Number(row[3].replaceAll(',', '')), 0);
    assert.equal(pixels, overdraw.pixels);
    assert.equal(await page.locator('#facts img').count(), 2);
    const tips = [];
    for (let part = 1; part < 12; part++)
      tips.push(...(await tipsAt(page, worst.tick + (part * worst.interval_ticks) / 12)));
    assert.ok(tips.some(({ text }) => text.startsWith(`${biggest.name}\n`)));
  },
);

pageTest("a histogram's max is that run", oids, async (page, { tasks }) => {
  const figure = page.locator('#histograms figure', { hasText: 'Cost per run of' }).first();
  const name = (await figure.locator('figcaption').textContent()).split(' ').at(-1),
    task = tasks.find((entry) => entry.name === name);
  await page.choose(figure.locator('button'));
  const [, busy] = (await rowsOf(page, '#tasks')).find((row) => row[0] === name);
  assert.ok(ticksOf(busy) > task.run_cycles.max * 4 && ticksOf(busy) <= task.run_ticks.max + 80);
  const { from, to } = await viewOf(page);
  assert.ok(Math.abs(from + (to - from) / 10 - task.worst_run.tick) < 2);
});

pageTest("a broken budget's frame is the whole frame", spiky, async (page, { budgets, frames }) => {
  for (const [index, { frame, tick }] of budgets.entries()) {
    await page.choose(page.locator('#alerts button').nth(index));
    assert.match(await title(page), new RegExp(`^Frame ${frame}`));
    await assertShows(page, tick, frames.period_ticks);
  }
});

pageTest(
  'calls, jobs, zones and watched cells lie where they happened',
  spiky,
  async (page, { queues, zones, watches }) => {
    const { tick, ticks } = queues[0].worst,
      canvas = page.locator('#timeline');
    await press(page, '#worst-cases button', 'Wait of score in events');
    await assertShows(page, tick, ticks);
    assert.ok(await tipAt(page, tick + ticks + 30, /^score\n13 cycles\nposted by main/));
    const { x, y } = await tipAt(page, tick + ticks - 700, /^Call of draw\n206 cycles/);
    await page.choose(canvas, { position: { x, y } });
    assert.equal(await page.textContent('#code-title'), 'Code of draw');
    assert.deepEqual(
      (await rowsOf(page, '#tasks')).map(([name]) => name),
      ['draw'],
    );

    await press(page, '#worst-cases button', 'Zone jobs');
    assert.ok(await tipAt(page, zones[0].worst.tick + 100, /^Zone jobs\n/));
    await goTo(page, 'picture', 5);
    const view = await viewOf(page),
      change = watches[0].changes.find((one) => one.tick > view.from);
    assert.ok(await tipAt(page, change.tick, new RegExp(`^picture = ${change.value} `)));
  },
);

pageTest('the keyboard reaches the chart, the timeline and the flame graph', spiky, async (page, { run }) => {
  const tabTo = async (selector) => {
    for (
      let presses = 0;
      !(await page.evaluate((wanted) => document.activeElement.matches(wanted), selector));
      presses++
    ) {
      assert.ok(presses < 40, selector);
      await page.keyboard.press('Tab');
    }
  };
  await page.focus('#find');
  await tabTo('#load');
  for (const key of ['Home', 'ArrowRight', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
  assert.match(await title(page), /^Picture \d$/);
  await tabTo('#timeline');
  for (let times = 0; times < 6; times++) await page.keyboard.press('ArrowDown');
  assert.deepEqual(await viewOf(page), { from: 0, to: run.ticks });
  await page.keyboard.press('Enter');
  await tabTo('#flame button');
  for (let times = 0; times < 8; times++) await page.keyboard.press('ArrowDown');
  assert.match(await page.textContent('#tip'), /^explode\n/);
  await page.keyboard.press('Enter');
  assert.match(await page.textContent('#routine'), /^explode/);
});

pageTest(
  'the wheel scrolls the page, and a drag measures',
  spiky,
  async (page) => {
    const canvas = page.locator('#timeline'),
      first = await viewOf(page),
      length = first.to - first.from;
    await canvas.hover({ position: { x: 300, y: 30 } });
    await page.mouse.down();
    await canvas.hover({ position: { x: 500, y: 30 } });
    await page.mouse.up();
    const { width } = await canvas.boundingBox();
    assert.equal(await title(page), `Range of ${milliseconds((200 / (width - 130)) * length)}`);
    await page.keyboard.down('Control');
    await page.mouse.wheel(0, -200);
    await page.keyboard.up('Control');
    await page.waitForFunction((was) => document.getElementById('range').dataset.to < was, first.to);
    const near = await viewOf(page);
    await page.mouse.wheel(0, 100);
    await page.waitForFunction(() => scrollY > 0);
    assert.deepEqual(await viewOf(page), near);
  },
  DESKTOP,
);

pageTest('the routines sort, say what they leave out, and are found by file', oids, async (page, { functions }) => {
  assert.match(await page.textContent('#routines .hint'), new RegExp(`The first 100 of ${functions.length}`));
  await press(page, '#routines button', 'Show all');
  await press(page, '#routines th button', 'Calls');
  const rows = await rowsOf(page, '#routines');
  assert.equal(rows.length, functions.length);
  assert.equal(rows[0][5], Math.max(...functions.map(({ calls }) => calls)).toLocaleString('en'));
  await page.fill('#find', 'PILOT.C');
  assert.equal((await rowsOf(page, '#routines')).length, functions.filter(({ file }) => file === 'pilot.c').length);
  await page.fill('#find', 'no such thing');
  assert.equal(await page.textContent('#routines .hint'), 'No match.');
});

pageTest(
  'waiting can be shown',
  spiky,
  async (page) => {
    assert.equal((await rowsOf(page, '#routines'))[0][0], 'explode');
    await page.uncheck('#hide-waiting');
    assert.equal((await rowsOf(page, '#routines'))[0][0], 'wait_for_blank');
  },
  DESKTOP,
);

const NAME = `${'long'.repeat(40)}</script><script>console.log(1)</script><img><!--"'&amp;`;
pageTest(
  'names stay text, and a long one does not widen the page',
  pageOf('names', 0, () => ['run', ...renamedGame('<b>&lt;.lnx', NAME)]),
  async (page) => {
    assert.equal(await page.textContent('h1'), '<b>&lt;.lnx');
    await press(page, '#routines td button', 'longlong');
    for (const part of ['#tiles', '#tasks', '#worst-cases', '#histograms', '#routines', '#flame', '#facts']) {
      assert.ok((await page.textContent(part)).includes(NAME), part);
    }
    assert.equal(await page.locator('img').count(), 1);
  },
);

pageTest(
  'a run that is all one picture opens',
  pageOf('one', 0, ['run', GAME, '--from-picture', '5', '--pictures', '1']),
  async (page) => {
    await press(page, '#worst-cases button', 'Picture');
    assert.equal(await title(page), 'Picture 5');
    assert.match(await page.textContent('#code-hint'), /those of Picture 5/);
  },
  DESKTOP,
);

const bare = pageOf('bare', 0, () => {
  writeFileSync(path('stop.bin'), Buffer.from([0xea, 0xdb]));
  return ['run', 'stop.bin', '--machine', '65c02', '--load', '0x200', '--entry', '0x200'];
});
pageTest('a bare machine has no dead links', bare, async (page) => {
  assert.deepEqual(await page.locator('#contents button').allTextContents(), [
    'Timeline',
    'Flame graph',
    'Routines',
    'Code',
    'Tasks',
  ]);
  assert.ok(await page.isHidden('#go'));
  assert.match(await page.textContent('#rows'), /\$0200 +nop/);
});

pageTest(
  'a failure and a hazard lead to their moments',
  pageOf('failed', 3, ['run', GAME, '-D', 'QUIT=7', '-D', 'FAULTY=1']),
  async (page, { run, hazards }) => {
    await page.choose(page.locator('.alert', { hasText: 'stack-overflow' }).locator('button').first());
    assert.ok(await tipAt(page, hazards[0].first.tick, /^stack-overflow\n/));
    await press(page, '#alerts button', 'the last moment');
    assert.equal((await viewOf(page)).to, run.ticks);
    assert.match(await page.textContent('#facts'), /The last instructions/);
    assert.ok(!readFileSync(path('failed.html'), 'utf8').includes(` ${GAME}`));
  },
  DESKTOP,
);

function buildGames() {
  qprof(0, 'build', GAME, '-o', 'old.lnx');
  qprof(0, 'build', GAME, '-D', 'WORK=200', '-o', 'new.lnx');
  const { program, ...profile } = JSON.parse(readFileSync(GAME, 'utf8'));
  writeFileSync(path('both.json'), JSON.stringify(profile));
  return ['--profile', 'both.json'];
}

/** `draw` is the one routine that grew, from 206 cycles to 406. */
async function assertDrawGrew(page) {
  assert.match(await page.textContent('#alerts'), /regression.*draw takes 200 cycles more/);
  const [first] = await rowsOf(page, '#routines');
  assert.deepEqual([first[0], first[3][0], first[5], first[6]], ['draw', '+', '206', '406']);
  const box = page.locator('#flame button', { hasText: 'draw' }).last();
  const [red, , blue] = (await box.evaluate((element) => getComputedStyle(element).backgroundColor)).match(/[\d.]+/g);
  assert.ok(red / blue > 1.5);
  await page.choose(box);
  await page.waitForFunction(() => document.getElementById('flame').lastChild.style.width === '100%');
}

pageTest(
  'a comparison has a differential flame graph',
  pageOf('two', 1, () => ['compare', 'old.lnx', 'new.lnx', ...buildGames()]),
  assertDrawGrew,
);

const saved = pageOf('saved', 1, () => {
  const options = buildGames();
  qprof(0, 'run', 'old.lnx', ...options, '-o', 'old.baseline.json');
  return ['compare', 'old.baseline.json', 'new.lnx', ...options];
});
pageTest('so has one with a baseline', saved, assertDrawGrew, DESKTOP);
