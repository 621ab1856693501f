// Runs the qprof in $QPROF, in a folder that goes away with the test process.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import assert from 'node:assert/strict';

const folder = mkdtempSync(join(tmpdir(), 'qprof-test-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

export const path = (name) => join(folder, name);
export const readJson = (name) => JSON.parse(readFileSync(path(name), 'utf8'));
export const GAME = join(import.meta.dirname, '../programs/game.json');

/** Expects an exit status, and returns standard output. */
export function qprof(status, ...args) {
  const result = spawnSync(process.env.QPROF, args, { cwd: folder, encoding: 'utf8', timeout: 60_000 });
  assert.equal(result.status, status, result.stderr);
  return result.stdout;
}

/** Builds the game under the given file name, with `name` for its queue and its job `draw`. */
export function renamedGame(file, name) {
  qprof(0, 'build', GAME, '-o', 'game.lnx');
  const { program, ...profile } = JSON.parse(readFileSync(GAME, 'utf8'));
  profile.queues[0].name = name;
  writeFileSync(path('renamed.json'), JSON.stringify(profile));
  writeFileSync(path('renamed.lbl'), readFileSync(path('game.lbl'), 'utf8').replace('.draw\n', () => `.${name}\n`));
  writeFileSync(path(file), readFileSync(path('game.lnx')));
  return [file, '--profile', 'renamed.json', '--symbols', 'renamed.lbl'];
}
