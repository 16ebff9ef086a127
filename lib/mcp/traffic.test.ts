import { text as readText } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { verbatim } from '../contract/text';
import { startEverything } from '../testing/http-servers';
import { fixtureServer } from '../testing/project';
import { quirkyHttp } from '../testing/quirky';
import { testWorkspace } from '../testing/workspace';
import { TRACE_LIMITS } from './trace/entry-log';
import { Traffic } from './traffic';

function openTrace(limits = {}) {
  const { store, secrets } = testWorkspace();
  const traffic = new Traffic(store, { ...TRACE_LIMITS, ...limits });
  const frame = (direction, message, more = {}) =>
    traffic.record({ server: 'a', kind: 'frame', direction, message, text: JSON.stringify(message), ...more });
  const log = (data, level = 'info') => frame('in', { method: 'notifications/message', params: { level, data } });
  const print = (text) => traffic.record({ server: 'a', kind: 'stderr', text });
  const rows = async (filter = {}) => (await traffic.window(filter, 1000)).rows;
  return { traffic, secrets, store, frame, log, print, rows };
}

describe('pairing', () => {
  test('keeps servers, directions and connections apart', async () => {
    const { traffic, frame, rows } = openTrace();
    frame('out', { id: 1, method: 'tools/call', params: { name: 'slow' } });
    frame('out', { id: 1, method: 'ping' }, { server: 'b' });
    frame('in', { id: 1, method: 'roots/list' });
    frame('out', { id: 1, result: {} });
    frame('in', { id: 1, error: { code: -32601, message: 'No such method' } }, { server: 'b' });
    traffic.record({ server: 'a', kind: 'lifecycle', phase: 'closed', text: verbatim('Gone') });
    frame('in', { id: 1, result: {} });
    expect((await rows()).map(({ method, status, pairId }) => [method, status, pairId])).toEqual([
      ['tools/call', 'unanswered', undefined],
      ['ping', 'error', 5],
      ['roots/list', 'ok', 4],
      ['roots/list', 'ok', 3],
      ['ping', 'error', 2],
      ['closed', undefined, undefined],
      [undefined, 'ok', undefined],
    ]);
    expect(await rows({ group: 'problems' })).toMatchObject([{ code: -32601, summary: 'No such method' }]);
  });

  test('counts a refusal of the opening server/discover as no problem, unlike that of a later one', async () => {
    const { traffic, frame, rows } = openTrace();
    for (const message of ['Older', 'Broken']) {
      frame('out', { id: 1, method: 'server/discover' });
      frame('in', { id: 1, error: { code: -32601, message } });
      traffic.record({ server: 'a', kind: 'lifecycle', phase: 'connected', text: verbatim('Connected') });
    }
    expect((await rows({ group: 'calls' })).map(({ status }) => status)).toEqual([
      'expected',
      'expected',
      'error',
      'error',
    ]);
    expect(await rows({ group: 'problems' })).toMatchObject([{ summary: 'Broken' }]);
  });

  test('takes the refusal of the ping in a handshake for no problem, however late it comes', async () => {
    const { traffic, frame, rows } = openTrace();
    frame('out', { id: 'discover', method: 'server/discover' });
    frame('out', { id: 'alive', method: 'ping' });
    traffic.record({ server: 'a', kind: 'lifecycle', phase: 'connected', text: verbatim('Connected') });
    frame('in', { id: 'alive', error: { code: -32601, message: 'Not in this protocol' } });
    frame('out', { id: 1, method: 'ping' });
    frame('in', { id: 1, error: { code: -32601, message: 'Broken' } });
    expect(await rows({ group: 'problems' })).toMatchObject([{ summary: 'Broken' }]);
  });

  test('gives progress, a cancellation and a late reply the call of their request', async () => {
    const { frame, rows } = openTrace();
    frame('out', { id: 4, method: 'tools/call', params: { _meta: { progressToken: 9 } } }, { callId: 'call' });
    frame('in', { method: 'notifications/progress', params: { progressToken: 9, progress: 1, total: 3 } });
    frame('in', { method: 'notifications/progress', params: { progressToken: 4, progress: 1 } });
    frame('out', { method: 'notifications/cancelled', params: { requestId: 4 } });
    expect(await rows({ callId: 'call' })).toMatchObject([{ status: 'cancelled' }, { summary: '1 / 3' }, { id: 4 }]);
    frame('in', { id: 4, result: { isError: true } });
    expect((await rows({ callId: 'call' })).at(-1)).toMatchObject({ status: 'error', durationMs: expect.any(Number) });
  });

  test.each([[null], [[]], [{ method: 7, params: 'x' }], [{ id: { toString: 1 }, result: 5 }], [{ error: 'no' }]])(
    'shows the malformed frame %j',
    async (message) => {
      const { traffic, frame, rows } = openTrace();
      frame('in', message);
      expect(await rows()).toHaveLength(1);
      expect(traffic.detail(1).entry.text).toBe(JSON.stringify(message));
    },
  );
});

describe('limits', () => {
  test('150,000 logs are all kept, and can be searched and collapsed', async () => {
    const { traffic, log } = openTrace();
    for (let step = 1; step <= 150_000; step++) log(`step ${step} done`);
    expect(await traffic.window({}, 2)).toMatchObject({ total: 150_000, from: 149_998, dropped: 0 });
    expect((await traffic.window({ search: 'STEP 7 ' }, 9)).rows).toMatchObject([
      { summary: 'step 7 done', level: 'info' },
    ]);
    expect((await traffic.window({ collapse: true }, 9)).rows).toMatchObject([{ id: 150_000, repeats: 150_000 }]);
  });

  test.each([[{ entries: 100 }], [{ bytes: 1000 }]])(
    'past %j the oldest are dropped, and that is told',
    async (limits) => {
      const { traffic, print } = openTrace(limits);
      for (let line = 1; line <= 1000; line++) {
        print(`line ${String(line).padStart(5)}`);
        if (line % 7 === 0) await traffic.window({}, 1);
      }
      const { rows, kept, dropped, shifted } = await traffic.window({}, 1000);
      expect(kept).toBeGreaterThanOrEqual(90);
      expect(kept).toBeLessThanOrEqual(100);
      expect([dropped, shifted]).toEqual([1000 - kept, 1000 - kept]);
      expect(rows.map(({ id }) => id)).toEqual(Array.from({ length: kept }, (_, index) => dropped + 1 + index));
      expect(() => traffic.detail(1)).toThrow('no longer kept');
    },
  );

  test('a window is answered while the flood goes on, and the next one has what came meanwhile', async () => {
    const { traffic, store, print } = openTrace({ entries: 1e6 });
    const flood = () => {
      for (let line = 0; line < 20_000; line++) print(`line ${line}`);
    };
    for (let burst = 0; burst < 5; burst++) flood();
    const announced = () => new Promise((heard) => store.changes.subscribe(heard));
    await announced();
    const filter = { collapse: true };
    const asked = traffic.window(filter, 1);
    const next = announced();
    flood();
    const { rows, lastId } = await asked;
    expect(rows[0].repeats).toBeGreaterThanOrEqual(100_000);
    expect(rows[0].repeats).toBeLessThan(lastId);
    expect(await next).toBe('trace');
    expect((await traffic.window(filter, 1)).rows).toMatchObject([{ repeats: 120_000 }]);
  });

  test('a large frame is held by reference, and gives way to newer ones without losing its row', async () => {
    const { traffic, secrets, frame, store } = openTrace({ heldTexts: 1 });
    const message = { id: 1, result: { content: [{ type: 'text', text: `start ${'x'.repeat(400_000)} end` }] } };
    frame('in', message);
    const { part, text, summary } = traffic.detail(1).entry;
    expect([text.length < 20_000, summary.slice(0, 8)]).toEqual([true, 'start xx']);
    expect(store.payloads.open(part, String).text).toBe(JSON.stringify(message));
    frame('in', message);
    expect(traffic.detail(1).entry).toMatchObject({ cut: true, part: undefined });
    const lines = (await readText((await traffic.export({}, secrets)).lines)).trim().split('\n').map(JSON.parse);
    expect(lines).toMatchObject([{ truncated: true }, { message }]);
    traffic.clear();
    expect(() => store.payloads.open(part, String)).toThrow('no longer kept');
  });
});

test('a pause holds the view, and repeats collapse also when requests and replies take turns', async () => {
  const { frame, log, rows } = openTrace();
  for (let id = 8; id < 12; id++) {
    frame('out', { id, method: 'ping' });
    frame('in', { id, result: {} });
  }
  log('something else');
  expect((await rows({ collapse: true })).map(({ kind, repeats }) => [kind, repeats])).toEqual([
    ['request', 4],
    ['reply', 4],
    ['log', undefined],
  ]);
  expect(await rows({ until: 3 })).toHaveLength(3);
});

test('a search finds text that JSON has escaped', async () => {
  const { traffic, rows } = openTrace();
  const text = String.raw`{"method":"notifications/message","params":{"data":"\u4e0a\u6d77 C:\\temp"}}`;
  traffic.record({ server: 'a', kind: 'frame', direction: 'in', text, message: JSON.parse(text) });
  expect(await rows({ search: '上海' })).toMatchObject([{ summary: '上海 C:\\temp' }]);
  expect(await rows({ search: 'c:\\temp' })).toHaveLength(1);
});

test('an export gives no secret away, and says what it took out', async () => {
  const { traffic, secrets, frame, log, print, rows } = openTrace();
  secrets.learn('known/s3cr3t', 'KNOWN');
  frame('out', { id: 1, method: 'tools/call', params: { arguments: { password: 's3cr3t-a', pad: 'x'.repeat(200) } } });
  frame('in', { id: 1, result: { content: [{ type: 'text', text: '{"api_key": ["s3cr3t-b", "s3cr3t-c"]}' }] } });
  frame('out', { id: 2, method: 'resources/read', params: { uri: 'db://me:s3cr3t-d@host/x' } });
  frame('in', { id: 2, result: { text: `${'x'.repeat(15_970)}known/s3cr3t${'y'.repeat(300_000)}` } });
  log('connecting with GITHUB_TOKEN=s3cr3t-e');
  log({ cookie: 'id=s3cr3t-f', headers: [{ name: 'Authorization', value: 's3cr3t-n' }] });
  frame('out', { id: 3, result: { action: 'accept', content: { api_key: 'typed-s3cr3t' } } });
  print('typed-s3cr3t and s3cr3t-a were refused');
  print(`${'x'.repeat(232)} known/s3cr3t`);
  print('error: client_secret=s3cr3t-g&x=1 password: "two s3cr3t words" Authorization: Bearer s3cr3t-0123456789');
  print(String.raw`{"url":"known\/s3cr3t"}`);
  traffic.record({
    server: 'a',
    kind: 'http',
    method: 'POST',
    url: 'http://127.0.0.1/token?access_token=s3cr3t-h',
    requestHeaders: { authorization: 'Basic s3cr3t-i', 'x-api-key': 's3cr3t-j', 'mcp-session-id': 's3cr3t-o' },
    responseHeaders: { 'set-cookie': 'session=s3cr3t-k' },
    status: 400,
    durationMs: 1,
    error: '{"refresh_token":"s3cr3t-l"} code_verifier=s3cr3t-m',
  });
  for (const filter of [{}, { group: 'output' }]) {
    const { lines, takenOut } = await traffic.export(filter, secrets);
    const text = await readText(lines);
    expect(text.match(/.{0,30}(?:s3c|••••).{0,9}/g)).toBeNull();
    expect(takenOut).toEqual([...new Set(text.match(/(?<=\$\{)\w+/g))]);
    expect(takenOut).toEqual(expect.arrayContaining(['KNOWN', 'PASSWORD', 'CLIENT_SECRET']));
  }
  expect(await rows({ search: 'x-api-key' })).toHaveLength(1);
});

test('a line of output loses its colours', async () => {
  const { print, rows } = openTrace();
  print('\u001b[31minvalid token: expired; missing API key: set it. max_tokens=5\u001b[0m');
  expect((await rows())[0].summary).toBe('invalid token: expired; missing API key: set it. max_tokens=5');
});

describe('with a real server', () => {
  test('a frame that is resent with its mask untouched carries the real secret', async () => {
    const { hub, act, secrets } = testWorkspace({ loud: fixtureServer('outpouring') });
    secrets.learn('a"b\\c d', 'PASSWORD');
    await hub.settled();
    const send = (params, callId) => act('trace/send', { server: 'loud', method: 'tools/call', params, callId });
    const rowsOf = async (callId) => (await act('trace/window', { filter: { callId, group: 'calls' }, count: 9 })).rows;
    await send(String.raw`{"name":"login","arguments":{"user":"ada","password":"a\"b\\c d"}}`, 'first');
    const { entry } = await act('trace/detail', { id: (await rowsOf('first'))[0].id });
    const { params } = JSON.parse(entry.text);
    expect(params.arguments.password).toMatch(/^••••/);
    await send(JSON.stringify(params), 'again');
    expect((await rowsOf('again'))[1].summary).toBe('ada has a password of 7 characters');
    await expect(send('[1]', 'bad')).rejects.toThrow('must be a JSON object');
  });

  test('a server with no stream on GET has no problem', async () => {
    const { hub, traffic } = testWorkspace({ remote: { url: (await quirkyHttp()).url } });
    await hub.settled();
    await expect
      .poll(async () => (await traffic.window({ group: 'http' }, 99)).rows.map(({ code }) => code))
      .toContain(405);
    expect((await traffic.window({ group: 'problems' }, 99)).rows).toEqual([]);
  });

  test('a request over HTTP is shown with its status and headers', async ({ onTestFinished }) => {
    const remote = await startEverything('http');
    onTestFinished(remote.stop);
    const { hub, act } = testWorkspace({ remote: { ...remote.entry, headers: { 'X-Api-Key': 'header-secret' } } });
    await hub.settled();
    await act('trace/send', { server: 'remote', method: 'ping', params: '', callId: 'raw' });
    const { rows } = await act('trace/window', { filter: { callId: 'raw' }, count: 9 });
    expect(rows.map(({ kind }) => kind)).toEqual(['request', 'reply']);
    expect((await act('trace/detail', { id: rows[1].id })).http).toMatchObject({
      status: 200,
      requestHeaders: { 'x-api-key': expect.stringMatching(/^••••/) },
      responseHeaders: { 'content-type': 'text/event-stream' },
    });
  });
});
