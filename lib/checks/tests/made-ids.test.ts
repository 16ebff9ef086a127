import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { scripted } from '../../testing/chat';
import { plainTool, said } from '../../testing/scripted-server';
import { testWorkspace } from '../../testing/workspace';
import { recordTest, writeNewTest } from './record';
import { runTest } from './run-test';

const json = (value) => said(JSON.stringify(value));

/** Saves these results by tool as a test. What it returns replays that test against other results. */
async function saved(results, given = {}) {
  const tools = ['book', 'list_rooms'].map((name) => plainTool(name));
  const server = await scripted({ tools: [...tools, plainTool('rooms', { annotations: { readOnlyHint: true } })] });
  const workspace = testWorkspace({ s: server.entry });
  await workspace.hub.settled();
  const calls = Object.entries(results).map(([name, result]) => {
    return { server: 's', kind: 'tool', name, arguments: given[name] ?? {}, result };
  });
  const path = workspace.project.path('case.yaml');
  await writeNewTest(path, await recordTest(workspace, { name: 'Case', calls }));
  return async (now, update = false, called = []) => {
    server.answer = ({ name }) => called.push(name) && now[name];
    const { steps, failures } = await runTest(path, '', { ...workspace, signal: new AbortController().signal, update });
    expect(failures).toEqual([]);
    return steps.flatMap(({ name, status }) => (status === 'passed' ? [] : name));
  };
}

test('the ids and cursors that a listing only reads are data, also when a later step uses one', async () => {
  const results = (id, nextCursor) => ({
    rooms: json({ rooms: [{ id }], nextCursor }),
    list_rooms: json({ defaultId: id }),
    book: said('Done'),
  });
  const failing = await saved(results('room-3', '20'), { book: { room: 'room-3' } });
  expect(await failing(results('room-3', '20'))).toEqual([]);
  expect(await failing(results('room-4', '20'))).toEqual(['rooms', 'list_rooms', 'book']);
  expect(await failing(results('room-3', '21'))).toEqual(['rooms']);
});

test.each([
  [7, 12, 13],
  ['B-7', 'B-12', 'B-7'],
  [randomUUID(), randomUUID(), randomUUID()],
])('a made id such as %s may differ, but must then be the same throughout', async (first, second, wrong) => {
  const results = (id, listed = id, seats = 7) => ({
    book: said(`Booked ${id}.`, { structuredContent: { link: `/bookings/${id}`, id, seats } }),
    list_rooms: json([{ bookingId: listed, seats }]),
  });
  const failing = await saved(results(first));
  expect(await failing(results(second))).toEqual([]);
  expect(await failing(results(second, wrong))).toEqual(['list_rooms']);
  expect(await failing(results(second, second, 12))).toEqual(['book', 'list_rooms']);
  expect(await failing(results(second, second, 3), true)).toEqual([]);
  expect(await failing(results(first, first, 3))).toEqual([]);
  expect(await failing(results(second, wrong, 3))).toEqual(['list_rooms']);
});

test.each([
  ['JSON', (rooms) => json({ rooms })],
  ['text', (rooms) => said(rooms.map(({ id, name }) => `- id: ${id} (${name})`).join('\n'))],
])('no step changes another item that has taken a place in a %s listing', async (_, listing) => {
  const results = (...names) => ({
    rooms: listing(names.map((name, place) => ({ id: names.length === 3 && place === 0 ? id : randomUUID(), name }))),
    book: said('Done'),
  });
  const id = randomUUID();
  const failing = await saved(results('Attic', 'Barn', 'Cellar'), { book: { roomId: id } });
  const called = [];
  for (const update of [false, true])
    expect(await failing(results('Barn', 'Cellar'), update, called)).toEqual(['rooms', 'book']);
  expect(called).toEqual(['rooms', 'rooms']);
  expect(await failing(results('Attic', 'Cellar'))).toEqual(['rooms']);
  expect(await failing(results('Attic', 'Cellar'), true)).toEqual([]);
});

test.each(['rep_1b71a9568e', 'rep_fade1234', 'T-k3jxqpzt', 'pi_test_3MtwBwLkdIwHu7ix', 'cus_NffrFeUfNVqHibXz'])(
  'a random id with a prefix, such as %s, is made wherever it stands',
  async (first) => {
    for (const shape of [(id) => said(`Ticket ${id} is open.`), (ticket) => json({ ticket })]) {
      const results = (id, listed = id) => ({ book: shape(id), list_rooms: said(`Waiting for ${listed}`) });
      const failing = await saved(results(first));
      expect(await failing(results('rep_80bdb6953f'))).toEqual([]);
      expect(await failing(results('rep_80bdb6953f', first))).toEqual(['list_rooms']);
      expect(await failing(results('rep_undefined'))).toContain('book');
    }
  },
);

test.each(['img_1920x1080', 'bag-250grams', 'plain-facade', 'notes_backup2027', '9f86d081884c7d65'])(
  'a name, a measure or a checksum such as %s is checked',
  async (word) => {
    const failing = await saved({ book: said(`Wrote ${word}.`) });
    expect(await failing({ book: said(`Wrote ${word}0.`) })).toEqual(['book']);
  },
);

test.each(['RICE-1KG', 'oil_1000ml', 'EGGS-12PACK', 'RICE1KG', 'seat-14C', '2nd-floor', 'img_1920x1080'])(
  'a listed name with a size or a place, such as %s, is checked',
  async (name) => {
    for (const field of ['id', 'sku']) {
      const results = (code) => ({ rooms: json([{ [field]: code }]), list_rooms: said('Done') });
      const failing = await saved(results(name), { list_rooms: { code: name } });
      expect(await failing(results(name))).toEqual([]);
      expect(await failing(results(name.replace(/\d/, '9'))), field).toContain('rooms');
    }
  },
);

test.each(['1234ab', 'ORD-7KXQ', 'ord_3kxqpz', 'K7QP-12AB'])('a short random id such as %s may differ', async (id) => {
  const failing = await saved({ rooms: json([{ id }]) });
  expect(await failing({ rooms: json([{ id: 'x7kq2m' }]) })).toEqual([]);
});

test('two counters may share a number when a test is saved, and not in its replay', async () => {
  const results = (id, seatId) => ({ book: json({ id, seats: [{ id: seatId }] }) });
  expect(await (await saved(results(1, 1)))(results(2, 5))).toEqual([]);
});

test('random ids and opaque cursors may differ in a listing too, but two ids must not become one', async () => {
  const results = (ids = [randomUUID(), randomUUID()]) => ({
    rooms: json({ rooms: ids.map((id) => ({ id })), nextCursor: btoa(`after:${randomUUID()}`) }),
  });
  const failing = await saved(results());
  expect(await failing(results())).toEqual([]);
  expect(await failing(results(Array(2).fill(randomUUID())))).toEqual(['rooms']);
});

test('a made id must be new, whether or not a later step uses it', async () => {
  const [first, second] = [randomUUID(), randomUUID()];
  const results = (id, other) => ({ book: json({ id }), rooms: json({ id: other }), list_rooms: said('Done') });
  for (const used of [{}, { first }, { second }, { first, second }]) {
    const failing = await saved(results(first, second), { list_rooms: used });
    expect(await failing(results(second, first))).toEqual([]);
    expect(await failing(results(first, first))).toEqual(['rooms']);
  }
});

test('a made id that a later step uses must be new and whole, whatever its field is called', async () => {
  const results = (number) => ({ book: json({ number }), list_rooms: said('Done') });
  const given = { book: { guest: 'G-1' }, list_rooms: { number: 'INV-2027-0001' } };
  const failing = await saved(results('INV-2027-0001'), given);
  expect(await failing(results('INV-2027-0002'))).toEqual([]);
  for (const wrong of ['G-1', 'INV-NaN', 'INV-[object Object]', 'INV-[object Promise]'])
    expect(await failing(results(wrong)), wrong).toContain('book');
});

test('a made id must not hold a missing value behind its prefix or padding', async () => {
  const results = (id) => ({ book: json({ id }) });
  const failing = await saved(results('INV0001'));
  expect(await failing(results('x7kqNaN'))).toEqual([]);
  for (const wrong of ['INV-0NaN', 'INV0NaN', 'Sundefined'])
    expect(await failing(results(wrong)), wrong).toEqual(['book']);
});

test.each([
  ['a field', (id) => json({ id }), 'INV-2027-0001', 'INV-2027-'],
  ['a sentence', (id) => said(`Your pass is ${id}, until noon.`), 'ticket_3b415df5d748', 'ticket_'],
])('a made id in %s must be more than its prefix', async (_, book, id, prefix) => {
  const failing = await saved({ book: book(id) });
  expect(await failing({ book: book(`${prefix}x7kq_`) })).toEqual([]);
  for (const rest of ['', 'null', 'None']) expect(await failing({ book: book(prefix + rest) }), rest).toEqual(['book']);
});

test('a saved id must be more than a prefix, unless the step sent those words', async () => {
  const results = (id) => ({ book: json({ id }), list_rooms: said('Done') });
  const given = { book: { after: 'BK-100', group: 'AB-' }, list_rooms: { id: 'BK-101' } };
  const failing = await saved(results('BK-101'), given);
  for (const sound of ['kqzhwm_', 'AB-']) expect(await failing(results(sound)), sound).not.toContain('list_rooms');
  for (const wrong of ['BK-', 'BK-2027-', 'BK-null', 'bk_None'])
    expect(await failing(results(wrong)), wrong).toContain('book');
});

test('an amount is checked however large it is, also when a later step sends it', async () => {
  const results = (totalCents) => ({ book: json({ totalCents }), list_rooms: said('Paid') });
  const failing = await saved(results(120_000), { list_rooms: { cents: 120_000 } });
  expect(await failing(results(120_000))).toEqual([]);
  expect(await failing(results(160_000))).toEqual(['book']);
});

test('two ids of one result must not become one when a later step uses either', async () => {
  const [first, second] = [randomUUID(), randomUUID()];
  const results = (id, seatId) => ({ book: json({ id, seatId }), list_rooms: said('Done') });
  for (const used of [{ first }, { first, second }]) {
    const failing = await saved(results(first, second), { list_rooms: used });
    expect(await failing(results(second, first))).toEqual([]);
    expect(await failing(results(first, first))).toEqual(['book']);
  }
});

test('a counter may move on to an id that the test has for something else', async () => {
  const results = (first, second, listed = first) => ({
    book: json({ id: first, next: { id: second } }),
    list_rooms: said(`Only ${listed} is open.`),
  });
  const failing = await saved(results('L-1', 'L-2'), { list_rooms: { loanId: 'L-1' } });
  expect(await failing(results('L-2', 'L-3'))).toEqual([]);
  expect(await failing(results('L-2', 'L-3', 'L-3'))).toEqual(['list_rooms']);
});

test('a page must not hand back the cursor that it was given', async () => {
  const [cursor, ...others] = [1, 2, 3].map(() => btoa(`after:${randomUUID()}`));
  const page = (nextCursor) => ({ rooms: json({ nextCursor }) });
  const failing = await saved(page(others[0]), { rooms: { cursor } });
  expect(await failing(page(others[1]))).toEqual([]);
  expect(await failing(page(cursor))).toEqual(['rooms']);
});

test.each([['2 rooms'], ['2'], ['[1,2]'], ['{"free":2}'], ['2 rooms. '.repeat(3000)]])(
  'the text beside structured content is checked, and can be updated (%#)',
  async (text) => {
    const results = (words) => ({ rooms: said(words, { structuredContent: { free: 2 } }) });
    const failing = await saved(results(text));
    expect(await failing(results(text))).toEqual([]);
    expect(await failing(results('[object Object]'))).toEqual(['rooms']);
    expect(await failing(results('Two rooms'), true)).toEqual([]);
    expect(await failing(results(text))).toEqual(['rooms']);
  },
);
