// The HTML page, in headless Chromium: the one in $CHROMIUM, or else on PATH.
import { after, before, test } from 'node:test';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { GAME, path, qprof, readJson, renamedGame } from './support.js';

let browser;
before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
  });
});
after(() => browser.close());

/** Runs qprof and hands over its page, which must neither log anything nor load anything. */
async function withPage(status, input, use) {
  qprof(status, 'run', ...input, '-o', 'page.html', '-o', 'report.json');
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, offline: true });
  const complaints = [], url = pathToFileURL(path('page.html')).href;
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.stack));
  page.on('request', (request) => request.url() === url || complaints.push(request.url()));
  await page.goto(url);
  await use(page, readJson('report.json'));
  await drawn(page);
  assert.deepEqual(complaints, []);
  await page.close();
}

const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const view = (page) => page.locator('#range').evaluate(({ dataset }) => ({ start: +dataset.start, end: +dataset.end }));
const length = ({ start, end }) => end - start;

async function assertShows(page, tick, ticks) {
  const { start, end } = await view(page);
  assert.ok(start <= tick && tick + ticks <= end && end - start <= Math.max(2 * ticks, 3000) + 1, `${tick} in ${start}..${end}`);
}

/** What the timeline's tip says for each lane at a tick. */
async function tipsAt(page, tick) {
  await drawn(page);
  const { start, end } = await view(page), box = await page.locator('#timeline').boundingBox(), tips = [];
  const x = box.x + 150 + (tick - start) / (end - start) * (box.width - 150);
  for (let y = box.y + 29; y < box.y + box.height; y += 18) {
    await page.mouse.move(x, y);
    if (await page.isVisible('#tip')) tips.push(await page.textContent('#tip'));
  }
  return tips.join('\n');
}

const SPIKY = [GAME, '-D', 'SPIKE=10', '--budget', 'frames.missed<=0'];

test('it opens with the answer, at the worst frame', () => withPage(1, SPIKY, async (page, { frames }) => {
  assert.match(await page.textContent('#tiles'), /Context switch24 cycles.*1 of 30 missed.*0 of 1 kept/);
  assert.match(await page.textContent('#alerts'), /frames.missed is 1, and must be <= 0/);
  assert.match(await page.textContent('#worst-frame'), /missed.*explode/);
  assert.equal(await page.locator('#worst-frame img').evaluate((image) => image.naturalWidth), 160);
  await assertShows(page, frames.worst[0].tick, frames.period_ticks);
}));

test('the timeline zooms and pans', () => withPage(1, SPIKY, async (page, { run }) => {
  await page.click('#zoom-all');
  assert.deepEqual(await view(page), { start: 0, end: run.ticks });
  await page.click('#zoom-in');
  assert.equal(length(await view(page)), run.ticks / 2);

  await page.hover('#timeline');
  await page.mouse.wheel(0, -1000);
  await drawn(page);
  const near = await view(page), box = await page.locator('#timeline').boundingBox();
  assert.ok(length(near) < run.ticks / 20);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2 - 200, box.y + 30);
  await page.mouse.up();
  const moved = ((await view(page)).start - near.start) / length(near) * (box.width - 150);
  assert.ok(Math.abs(moved - 200) < 2, `${moved}`);
  await page.keyboard.press('ArrowDown');
  assert.ok(Math.abs(length(await view(page)) / length(near) - 2) < 1e-6);
}));

test('a click on a worst case or a frame goes to it', () => withPage(1, SPIKY, async (page, { queues, frames }) => {
  const { tick, ticks } = queues[0].worst;
  await page.click('text=wait in events');
  await assertShows(page, tick, ticks);
  assert.match(await tipsAt(page, tick + ticks + 30), /score\n13 cycles\n.*\nposted by main/);

  await page.click('#alerts button');
  await assertShows(page, frames.worst[0].tick, 0);
  await page.click('#load', { position: { x: 155, y: 60 } });
  const { start, end } = await view(page);
  assert.match(await tipsAt(page, (start + end) / 2), new RegExp(`^Frame ${frames.worst[0].frame - 8}\n`));
}));

test('the flame graph zooms, and a routine leads to its source', () => withPage(1, SPIKY, async (page) => {
  const explode = page.locator('#flame div', { hasText: 'explode' });
  await explode.click();
  assert.equal(await explode.evaluate(({ style }) => style.width), '100%');
  await page.fill('#filter', 'SCORE');
  await page.click('#routines button');
  assert.match(await page.textContent('#rows .chosen + .row'), /\+30\d+ +lda +\$02FF,x/);
}));

test('names stay text', () => {
  const name = '</script><img/src=x/onerror=console.log(1)><!--"\'&amp;';
  return withPage(0, renamedGame('<b>&lt;.lnx', name), async (page) => {
    assert.equal(await page.textContent('h1'), '<b>&lt;.lnx');
    for (const part of ['#tiles', '#tasks', '#worst-cases', '#histograms', '#routines', '#flame']) {
      assert.ok((await page.textContent(part)).includes(name), part);
    }
    assert.equal(await page.locator('img').count(), 1);
  });
});

test('a bare machine needs no frames, switches or symbols', () => {
  writeFileSync(path('stop.bin'), Buffer.from([0xEA, 0xDB]));
  return withPage(0, ['stop.bin', '--machine', '65c02', '--load', '0x200', '--entry', '0x200'], async (page) => {
    assert.ok(await page.isHidden('#frames'));
    assert.match(await page.textContent('#rows'), /\$0200 +nop/);
  });
});

test('a long run keeps its worst cases, and drawing it is no more work', () =>
  withPage(0, ['signal', '--seconds', '60'], async (page, { frames }) => {
    assert.ok(statSync(path('page.html')).size < 13e6);
    await page.evaluate(() => {
      const { prototype } = CanvasRenderingContext2D, { fillRect } = prototype;
      window.painted = 0;
      prototype.fillRect = function count(...box) { window.painted++; fillRect.apply(this, box); };
    });
    await page.click('#zoom-all');
    await drawn(page);
    assert.ok(await page.evaluate(() => window.painted) < 20 * 1280);
    await page.click('#worst-cases button');
    assert.match(await tipsAt(page, frames.worst[0].tick + frames.period_ticks / 2), /cycles/);
  }));
