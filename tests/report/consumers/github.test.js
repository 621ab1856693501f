// The annotations, against the bytes that GitHub's own toolkit writes.
import { test } from 'node:test';
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import * as core from '@actions/core';
import { GAME, path, qprof, readJson } from './support.js';

function captured(context, action) {
  const write = context.mock.method(process.stdout, 'write', () => true);
  action();
  write.mock.restore();
  return write.mock.calls.map((call) => call.arguments[0]).join('');
}

test('a broken budget is an error at the routine', (context) => {
  const file = 'a,b:c%0A.s', profile = JSON.parse(readFileSync(GAME, 'utf8'));
  profile.program = file;
  profile.queues[0].name = '100%, ::set-output';
  copyFileSync(GAME.replace(/json$/, 's'), path(file));
  writeFileSync(path('odd.json'), JSON.stringify(profile));
  const written = qprof(1, 'run', 'odd.json', '-f', 'github', '-o', 'report.json',
    '--budget', 'tasks.score.run_cycles.min<=12', '--budget', 'queues.*.max_depth<=1');

  const title = 'Budget broken', { line } = readJson('report.json').budgets[0];
  assert.equal(written, captured(context, () => {
    core.error('tasks.score.run_cycles.min is 13 cycles, 1 cycle over the limit of 12 cycles',
      { title, file, startLine: line });
    core.error('queues.100%, ::set-output.max_depth is 2, 1 over the limit of 1', { title });
  }));
});
