import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldEvents } from '../../contract/chat/timeline';
import { stringifyJson } from '../../contract/values/json';
import { driveChat, png, scripted, testChat } from '../../testing/chat';
import { silence } from '../../testing/scripted-server';
import {
  cutSocket,
  endEarly,
  httpError,
  listedModel,
  redactedThinking,
  startOpenAiStandIn,
  startStandIn,
  streamError,
  text,
  thinking,
  toolUse,
} from '../../testing/stand-in';
import { readHistory } from '../chats/chat-log';

const pick = fc.constantFrom;
const optional = (fields) => fc.record(fields, { requiredKeys: [] });
const few = (item, maxLength = 3, minLength = 0) => fc.array(item, { minLength, maxLength });
const words = fc.string({
  unit: pick('a', 'b', '_', '.', ' ', '/', '文', '😀', '\uD83D', '$', 'long'.repeat(10)),
  maxLength: 4,
});
const junk = fc.oneof(words, fc.jsonValue({ maxDepth: 1 }));
const mostly = (arbitrary) => fc.oneof({ arbitrary, weight: 5 }, { arbitrary: junk, weight: 1 });

const { schema } = fc.letrec((tie) => ({
  part: fc.oneof({ maxDepth: 2 }, fc.oneof(junk, fc.record({ type: pick('string', 'int') })), tie('schema')),
  schema: optional({
    type: mostly(pick('object', 'array', 'any', ['string', 'null'])),
    properties: mostly(fc.dictionary(words, tie('part'), { maxKeys: 2 })),
    required: mostly(few(words)),
    items: fc.oneof(tie('part'), few(tie('part'), 1)),
    oneOf: mostly(few(tie('part'), 2)),
    allOf: few(tie('part'), 1),
    $ref: pick('#', '#/properties/a', '#/oneOf/0', '#/$defs/none', 'other.json'),
    exclusiveMinimum: junk,
    enum: junk,
    description: junk,
  }),
}));
const tools = few(fc.record({ name: words, description: mostly(words), inputSchema: mostly(schema) }), 4, 1);

const binary = pick(png(), png(3000), png(9000), '', 'not base64!');
const content = fc.oneof(
  fc.record({ type: pick('text'), text: mostly(fc.oneof(words, pick('😀x'.repeat(30_000)))) }),
  fc.record({ type: pick('image', 'audio'), data: mostly(binary), mimeType: pick('image/png', 'image/bmp') }),
  fc.record({ type: pick('resource'), resource: mostly(optional({ uri: words, text: words, blob: binary })) }),
  fc.record({ type: pick('resource_link', 'other'), uri: junk }),
  junk,
);
const result = optional({ content: mostly(few(content)), structuredContent: junk, isError: fc.boolean() });

/** A number stands for whichever offered tool is at that place. */
const call = fc.record({
  tool: fc.oneof({ arbitrary: fc.nat(9), weight: 6 }, { arbitrary: words, weight: 1 }),
  input: fc.dictionary(words, junk, { maxKeys: 2 }),
});
const reply = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      opening: few(fc.oneof(words.map(text), pick(thinking(''), thinking('Hm')), pick(redactedThinking())), 2),
      calls: few(call),
      stopReason: pick(
        ...Array(12).fill(undefined),
        'max_tokens',
        'refusal',
        'pause_turn',
        'end_turn',
        'schema_enforcement_failed',
      ),
      fault: pick(...Array(40).fill(undefined), streamError(), cutSocket(), endEarly()),
    }),
  },
  {
    weight: 1,
    arbitrary: pick(
      httpError(429, 'Wait', { headers: { 'retry-after-ms': '1' } }),
      httpError(400, 'tools.0.custom: refused'),
      httpError(400, 'No'),
    ),
  },
);

const turn = fc.record({
  start: pick('send', 'send', 'send', 'resume', 'compact', 'fork', 'fork', 'import'),
  forkAt: fc.nat(20),
  tools: fc.option(tools, { freq: 2 }),
  settings: optional({
    systemPrompt: words,
    toolSearch: pick('true', 'false'),
    model: pick('usual', 'usual', 'small', 'plain'),
    allowedTools: pick([], ['mcp__文 档'], ['mcp__文 档']),
    stepping: fc.record({ before: fc.boolean(), after: fc.boolean(), tools: pick([]) }),
    disallowedTools: pick([], [], ['mcp__*__a*']),
  }),
  replies: few(reply, 3, 1),
  results: few(
    fc.oneof({ arbitrary: result, weight: 8 }, { arbitrary: pick('error', 'error', 'silence'), weight: 4 }),
    3,
    1,
  ),
  decisions: few(pick('once', 'once', 'deny', 'stop'), 3, 1),
  steps: few(fc.oneof({ arbitrary: result, weight: 4 }, { arbitrary: pick('on', 'on', 'stop'), weight: 3 }), 3, 1),
  stopAtEvent: fc.oneof(fc.nat(12), pick(null), pick(null)),
});

/** Gives sizes from 1 to `max`, in an order that is random but the same in every run. */
function sizes(max) {
  const all = fc.sample(fc.integer({ min: 1, max }), { seed: 11, numRuns: 997 });
  let next = 0;
  return () => all[next++ % all.length];
}
const deltaSize = sizes(12);

/** The block with its text cut anywhere, even inside a character. */
function inDeltas(block) {
  const whole = block.pieces.join('');
  const pieces = [];
  for (let start = 0; start < whole.length; start += pieces.at(-1).length)
    pieces.push(whole.slice(start, start + deltaSize()));
  return { ...block, pieces };
}

function scriptedReply(script, { tools = [], model }, known) {
  if (script.error) return script;
  const offered = tools.map((tool) => tool.function ?? tool);
  const opening = script.opening.filter(({ type }) => !model.endsWith('plain') || type === 'text');
  const calls = script.calls.map(({ tool, input }) => {
    const name = typeof tool === 'number' ? (offered[tool % offered.length]?.name ?? 'none') : tool;
    return toolUse(name, name === 'tool_search' ? { query: known[tool % known.length] ?? 'a' } : input);
  });
  return {
    content: [...[...opening, ...calls].map(inDeltas), ...(script.fault ? [script.fault] : [])],
    stopReason: script.stopReason,
  };
}

/** In Anthropic's format the plain model is one of a compatible server. The ids decide between OpenAI's two. */
const formats = [
  { format: 'Messages', start: startStandIn, provider: '', family: 'claude', path: '/v1/messages' },
  {
    format: 'Chat Completions',
    start: startOpenAiStandIn,
    provider: 'openai:',
    family: 'chat',
    path: '/v1/chat/completions',
  },
  { format: 'Responses', start: startOpenAiStandIn, provider: 'openai:', family: 'gpt-6', path: '/v1/responses' },
];

test.each(formats)(
  '$format: every request is valid, every call has one result, and the chat goes on',
  async (wire) => {
    const reference = (model) => `${wire.provider}${wire.family}-${model}`;
    let answer = () => 'Done.';
    const server = await scripted();
    const { api, workspace, newChat } = await testChat({
      servers: { '文 档': server },
      models: [
        listedModel(`${wire.family}-usual`),
        listedModel(`${wire.family}-small`, { max_input_tokens: 40_000 }),
        listedModel(`${wire.family}-plain`, { capabilities: null }),
      ],
      start: wire.start,
      pieceSize: sizes(150),
      replies: (body) => answer(body),
    });
    const { agent, hub, models } = workspace;
    models.setDefault(reference('usual'));
    const { chats } = agent.context;
    const seen = new Set();

    /** Gives the chat in which things go on: after a fork or an import that is a new one, and the old one is deleted. */
    async function play(source, { start, forkAt, tools, settings, replies, results, decisions, steps, stopAtEvent }) {
      let chat = source;
      if (tools) {
        server.tools = tools;
        await hub.connection('文 档').refresh();
      }
      await chat.act('configure', {
        settings: { ...settings, ...(settings.model && { model: reference(settings.model) }) },
      });
      const known = (await chat.act('tools')).servers[0].tools.map(({ name }) => name);
      let [asked, called, events] = [0, 0, 0];
      answer = (body) => (asked < replies.length ? scriptedReply(replies[asked++], body, known) : 'Done.');
      server.answer = () => {
        const next = results[called++ % results.length];
        if (next === 'error') throw new Error('\uD83D');
        if (next === 'silence') agent.stop(chat.id);
        return next === 'silence' ? silence() : next;
      };
      const unsubscribe = chats.events.subscribe((id) => {
        const { type, callId, seq, answer: held } = chats.events.after(id, 0).at(-1);
        // Events that are only being copied ask for nothing.
        if (chats.get(id).owner === null) return;
        const step = type === 'paused' && steps[seq % steps.length];
        const decision = type === 'approval_asked' && decisions[seq % decisions.length];
        const stops = events++ === stopAtEvent || decision === 'stop' || step === 'stop';
        queueMicrotask(() => {
          if (stops) agent.stop(id);
          else if (agent.get(id).status !== 'waiting') return;
          else if (decision) agent.decide(id, { callId, decision });
          else if (step)
            agent.step(id, { callId, pause: held ? 'after' : 'before', edit: step === 'on' ? undefined : step });
        });
      });
      const points = chat.events().filter(({ type }) => ['message', 'round_started', 'run_ended'].includes(type));
      if (start === 'send' || points.length === 0) await chat.send('Go on');
      else if (start === 'fork') {
        const { id } = await chat.act('fork', { at: points[forkAt % points.length].seq, text: 'Otherwise' });
        chat = driveChat(workspace, id);
      } else if (start === 'import') {
        const calls = server.calls.length;
        const { id } = await chat.act('import', { text: stringifyJson(await chat.exportFile()) });
        expect(server.calls).toHaveLength(calls);
        chat = driveChat(workspace, id);
        await chat.act('resume');
      } else await chat.act(start);
      const { droppable = [] } = (await chat.ended()) ?? {};
      unsubscribe();
      const seqs = droppable
        .filter((seq) => agent.open(chat.id).log.history.unanswered.includes(seq))
        .slice(forkAt % 2);
      if (seqs.length > 0) await chat.act('drop', { seqs });
      // Only a new message can follow when everything was dropped.
      answer = () => 'Done.';
      if (agent.open(chat.id).log.history.messages.length === 0) await chat.say('Anew');
      if (chat !== source) await source.act('delete');
      return chat;
    }

    await fc.assert(
      fc.asyncProperty(tools, few(turn, 5, 2), async (first, turns) => {
        let chat = await newChat();
        for (const [index, each] of turns.entries()) chat = await play(chat, index ? each : { ...each, tools: first });
        answer = () => 'Done.';
        const last = await chat.say('Still there?');
        expect(api.refusals.splice(0)).toEqual([]);
        expect(last.status).toBe('done');
        const callIds = foldEvents(chat.events()).flatMap((entry) => entry.callId ?? []);
        expect(
          chat
            .events('result')
            .map(({ callId }) => callId)
            .sort(),
        ).toEqual(callIds.sort());
        expect((await readHistory(chats, chat.id, last.seq)).messages).toEqual(
          JSON.parse(JSON.stringify(agent.open(chat.id).log.history.messages)),
        );
        // This reads every large value, which a deleted source must not have taken along.
        await chat.exportFile();
        if (chat.calls().some(({ imported }) => imported)) seen.add('imported');
        if (chat.calls().some(({ result }) => result.edited)) seen.add('edited');
        for (const event of chat.events())
          seen.add(event.loaded ? 'loaded' : (event.outcome ?? event.status ?? event.type));
      }),
      { seed: 11, numRuns: 20, endOnFailure: true },
    );
    expect(new Set(api.received.map(({ path }) => path))).toEqual(new Set(['/v1/models', wire.path]));
    expect([...seen]).toEqual(
      expect.arrayContaining([
        'ok',
        'tool_error',
        'failed',
        'denied',
        'not_run',
        'cancelled',
        'loaded',
        'retry',
        'compacted',
        'stopped',
        'error',
        'resumed',
        'edited',
        'forked',
        'imported',
        'dropped',
      ]),
    );
  },
  120_000,
);
