// The trace, read by the engine of Chrome's performance panel.
import { test } from 'node:test';
import assert from 'node:assert/strict';
import { analyzeTrace } from '@paulirish/trace_engine/analyze-trace.mjs';
import { path, qprof, readJson, renamedGame } from './support.js';

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

async function checkTrace(...input) {
  qprof(0, 'run', ...input, '-o', 'run.trace.json', '-o', 'report.json');
  const report = readJson('report.json');
  const { data } = (await analyzeTrace(path('run.trace.json'))).parsedTrace;
  const threads = [...[...data.Renderer.processes.values()][0].threads.values()];
  for (const task of report.tasks.filter(({ ticks }) => ticks)) {
    const { entries, tree } = threads.find(({ name }) => name === task.name);
    const slices = entries.filter(({ cat }) => cat === 'task');
    assert.equal(sum(slices.map(({ dur }) => dur)) * 16, task.ticks, task.name);
    assert.equal(sum(slices.map(({ args }) => args.cycles)), task.cycles, task.name);
    assert.equal(tree.maxDepth, 1);
  }
  assert.equal(threads.find(({ name }) => name === 'Switches').entries.length, report.switches.count);
  assert.equal(data.Flows.flows.length, sum(report.queues.map(({ latency_ticks: waits }) => waits.count)));
}

test('each task has its track, its time and its arrows', () => checkTrace('oids', '--seconds', '1'));
test('names stay text', () => checkTrace(...renamedGame('"\\\n.lnx', '"}],\\<b>')));
