// Opens qprof's pages from files in a headless browser: Chromium, or Firefox if $BROWSER names it.
import { after, before, test } from 'node:test';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { chromium, firefox } from 'playwright-core';
import { path, qprof, readJson } from './support.js';

const PROGRAM = process.env.BROWSER ?? 'chromium';
const SCREENS = {
  desktop: { viewport: { width: 1280, height: 900 } },
  phone: { viewport: { width: 390, height: 800 }, hasTouch: true },
};
const contexts = {};
let browser;

before(async () => {
  const executablePath = execFileSync('which', [PROGRAM], { encoding: 'utf8' }).trim();
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ];
  browser = await (PROGRAM.includes('firefox')
    ? firefox.launch({ executablePath, channel: 'moz-firefox' })
    : chromium.launch({ executablePath, args }));
  for (const [name, screen] of Object.entries(SCREENS)) contexts[name] = await browser.newContext(screen);
});
after(() => browser.close());

/** A function that writes a page and its JSON when it is first called. `words` may be a function. */
export function pageOf(name, status, words) {
  let made;
  return () => {
    if (!made) qprof(status, ...(words.call?.() ?? words), '-o', `${name}.html`, '-o', `${name}.json`);
    made ??= { url: pathToFileURL(path(`${name}.html`)).href, report: readJson(`${name}.json`) };
    return made;
  };
}

export const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** A test on each screen. The page must neither log, nor load anything, nor be wider than it. */
export function pageTest(title, make, use, screens = Object.keys(SCREENS)) {
  for (const screen of screens) {
    test(`${title} (${screen})`, async (context) => {
      const { url, report } = make(),
        page = await contexts[screen].newPage(),
        complaints = [];
      context.after(() => page.close());
      page.on('console', (message) => complaints.push(message.text()));
      page.on('pageerror', (error) => complaints.push(error.stack));
      page.on('request', (request) => /^(file|data):/.test(request.url()) || complaints.push(request.url()));
      page.choose = (locator, options) =>
        locator[screen === 'phone' && !PROGRAM.includes('firefox') ? 'tap' : 'click'](options);
      await page.goto(url);
      assert.deepEqual(complaints, []);
      await use(page, report);
      await drawn(page);
      assert.deepEqual(complaints, []);
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= SCREENS[screen].viewport.width);
    });
  }
}

/** The cells of a table's rows, as text. */
export const rowsOf = (page, id) =>
  page
    .locator(`${id} tbody tr`)
    .evaluateAll((rows) => rows.map(({ cells }) => [...cells].map((cell) => cell.textContent)));
