import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { testWorkspace } from '../testing/workspace';
import { RunStore } from './runs';

const tool = (name) => ({ kind: 'tool', server: 'a', name });

function history(limits) {
  const { store } = testWorkspace();
  const runs = new RunStore(store, { perItem: 100, runs: 100, bytes: 1e9, ...limits });
  const add = (id, name, text = '') =>
    runs.put({
      id,
      item: tool(name),
      status: 'ok',
      arguments: store.payloads.pack({}),
      result: store.payloads.pack(text),
    });
  return { runs, add, store };
}

test('each item keeps its newest runs, and those that are saved', () => {
  const { runs, add } = history({ perItem: 2 });
  for (const id of ['1', '2', '3', '4']) add(id, 'x');
  add('5', 'y');
  runs.setSaved('1', { name: '' });
  expect(runs.surplus(tool('x'))).toEqual(['2']);
});

test('all items share a number of runs and of bytes, but the newest run always stays', () => {
  const { runs, add } = history({ runs: 2, bytes: 100 });
  for (const id of ['1', '2', '3']) add(id, id);
  expect(runs.surplus(tool('3'))).toEqual(['1']);
  add('4', '4', 'x'.repeat(200));
  expect(runs.surplus(tool('4'))).toEqual(['1', '2', '3']);
});

test('a large result goes with its run', () => {
  const { runs, add, store } = history();
  add('1', 'x', 'x'.repeat(1e6));
  expect(readdirSync(store.payloads.folder)).toHaveLength(1);
  runs.remove('1');
  expect(readdirSync(store.payloads.folder)).toEqual([]);
});
