import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Wire } from '../wire';
import { stdoutReader } from './framing';

const seeded = { seed: 20270102, numRuns: 300 };
const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

function reader(limit) {
  const [frames, strays] = [[], []];
  const wire = new Wire(
    { send: async () => {} },
    ({ direction, message }) => direction === 'in' && frames.push(message),
  );
  const splitter = stdoutReader(wire, (text) => strays.push(text), limit);
  function feed(content, sizes = [7]) {
    const bytes = Buffer.from(content);
    for (let at = 0, turn = 0; at < bytes.length; turn++) {
      const end = at + sizes[turn % sizes.length];
      splitter.push(bytes.subarray(at, end));
      at = end;
    }
  }
  return { wire, frames, strays, feed };
}

test('messages survive any chunking, line ending and noise between or before them', () => {
  const noise = fc.string({ unit: 'grapheme' }).map((text) => text.replace(/[\n{[]/g, ''));
  const line = fc.record({
    text: fc.string({ unit: 'binary' }),
    noise,
    glued: fc.boolean(),
    ending: fc.constantFrom('\n', '\r\n', '\n\n'),
  });
  fc.assert(
    fc.property(fc.array(line), cuts, (lines, sizes) => {
      const { frames, feed } = reader();
      const messages = lines.map(({ text }) => ({ jsonrpc: '2.0', method: 'notifications/message', params: { text } }));
      feed(
        lines
          .map((each, at) => each.noise + (each.glued ? '' : each.ending) + JSON.stringify(messages[at]) + each.ending)
          .join(''),
        sizes,
      );
      expect(frames).toEqual(messages);
    }),
    seeded,
  );
});

test('no bytes and no misshapen message keep the next reply from arriving', async () => {
  const field = fc.jsonValue({ maxDepth: 2 });
  const misshapen = fc.record(
    { jsonrpc: field, id: field, method: field, params: field, result: field, error: field },
    { requiredKeys: [] },
  );
  const junk = fc.oneof(
    fc.uint8Array(),
    fc.json(),
    misshapen.map((each) => JSON.stringify(each)),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(junk), cuts, async (pieces, sizes) => {
      const { wire, feed } = reader();
      const reply = wire.exchange({ id: 'the-request', method: 'ping' });
      for (const piece of [...pieces, '{"id":"the-request","result":{"ok":true},"extra":1}']) {
        feed(piece, sizes);
        feed('\n');
      }
      expect((await reply).result).toEqual({ ok: true });
    }),
    { ...seeded, examples: [[['{"id":{"toString":0},"error":false}'], [1]]] },
  );
});

test('a byte order mark and a batch are read, and a JSON log line is not a message', () => {
  const { frames, strays, feed } = reader();
  const note = '{"jsonrpc":"2.0","method":"a"}';
  feed(`\uFEFF${note}\n[${note},${note}]\n{"method":"GET","id":1}\n`);
  expect(frames).toHaveLength(3);
  expect(strays).toEqual(['{"method":"GET","id":1}']);
});

test.each([
  (filler) => `{"jsonrpc":"2.0","id":1,"result":{"id":2,"text":"${filler}"}}`,
  (filler) => `{"result":{"text":"${filler}","id":2},"jsonrpc":"2.0","id":1}`,
])('a message past the limit fails its own request only (%#)', async (tooLong) => {
  const { wire, feed } = reader(1000);
  const [first, second] = [1, 2].map((id) => wire.exchange({ id, method: 'ping' }));
  feed(`${tooLong('x'.repeat(5000))}\n{"jsonrpc":"2.0","id":2,"result":{}}\n`);
  await expect(first).rejects.toMatchObject({ code: 'too_large' });
  expect((await second).result).toEqual({});
});

test('a message nested too deeply fails its own request only', async () => {
  const { wire, feed } = reader();
  const [first, second] = [1, 2].map((id) => wire.exchange({ id, method: 'ping' }));
  const reply = (id, depth) => `{"id":${id},"result":${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}}\n`;
  feed(reply(1, 100_000) + reply(2, 999), [65_536]);
  await expect(first).rejects.toThrow('more than 1000 levels');
  expect((await second).result).toHaveProperty('a.a.a');
});

test.each([
  ['behind other text on its line is flawed', 'working... REPLY\n', 'afterText'],
  ['behind other text is only a log, if the real one follows', 'sending REPLY\nREPLY\n', undefined],
  ['without "jsonrpc" is flawed', '{"id":1,"result":{"content":[]}}\n', 'version'],
  ['without "jsonrpc" is only a log, if the real one follows', '{"id":1,"result":{"paid":true}}\nREPLY\n', undefined],
])('a reply %s', async (_, output, flaw) => {
  const { wire, frames, strays, feed } = reader();
  const call = { options: {} };
  const reply = wire.onBehalfOf(call, () => wire.exchange({ id: 1, method: 'tools/call' }));
  feed(output.replaceAll('REPLY', '{"jsonrpc":"2.0","id":1,"result":{"content":[]}}'));
  expect((await reply).result).toEqual({ content: [] });
  expect(call.flaw).toBe(flaw);
  expect(frames).toHaveLength(1);
  expect(strays).toHaveLength(1);
});

test('a reply behind other text still arrives if the server then exits', async () => {
  const { wire, feed } = reader();
  const reply = wire.exchange({ id: 1, method: 'ping' });
  feed('bye {"jsonrpc":"2.0","id":1,"result":{}}\n');
  wire.fail(new Error('The server exited.'));
  expect((await reply).result).toEqual({});
});
