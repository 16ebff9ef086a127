/**
 * The three model APIs, as far as the real clients need them. Unlike the strict stand-ins of the other tests, these
 * accept any request, because what a client sends is the measurement.
 */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** A tool as it reached the model. Codex puts a server's tools in a namespace. */
export interface SeenTool {
  name: string;
  namespace?: string;
  description?: string;
  inputSchema: object;
}

export interface ModelCall {
  tool: Pick<SeenTool, 'name' | 'namespace'>;
  arguments?: object;
  /** In place of arguments: the input of a tool that takes free text, such as Codex's `exec`. */
  text?: string;
}

export type SeenBlock = { type: 'text'; text: string } | { type: string; mimeType: string; data: string };

export interface SeenResult {
  content: SeenBlock[];
  isError?: boolean;
}

/** Given the tools on offer, the calls that the model makes: one list for each round. */
export type Script = (tools: SeenTool[]) => ModelCall[][];

const ANSWER = 'Done.';
const event = (type: string, fields = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
const textBlock = (text: string) => ({ type: 'text', text });

const anthropic = {
  isRound: (path) => path === '/v1/messages',
  tools: (body) =>
    (body.tools ?? []).map(({ name, description, input_schema }) => ({ name, description, inputSchema: input_schema })),
  result(body, id) {
    const blocks = body.messages.flatMap(({ content }) => content);
    const { content = [], is_error } = blocks.findLast((block) => block.tool_use_id === id) ?? {};
    const seen = ({ type, text, source }) =>
      source ? { type, mimeType: source.media_type, data: source.data } : textBlock(text);
    return { content: typeof content === 'string' ? [textBlock(content)] : content.map(seen), isError: is_error };
  },
  *reply(calls, { model }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const id = `msg_${calls[0]?.id ?? 'end'}`;
    yield event('message_start', { message: { id, type: 'message', role: 'assistant', model, content: [], usage } });
    const blocks = calls.map(({ id, tool, arguments: input = {} }) => [
      { type: 'tool_use', id, name: tool.name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ]);
    if (blocks.length === 0) blocks.push([textBlock(''), { type: 'text_delta', text: ANSWER }]);
    for (const [index, [content_block, delta]] of blocks.entries()) {
      yield event('content_block_start', { index, content_block });
      yield event('content_block_delta', { index, delta });
      yield event('content_block_stop', { index });
    }
    yield event('message_delta', { delta: { stop_reason: calls.length ? 'tool_use' : 'end_turn' }, usage });
    yield event('message_stop');
  },
};

const responses = {
  isRound: (path) => path === '/v1/responses',
  tools: (body) =>
    (body.tools ?? []).flatMap((entry) =>
      (entry.tools ?? [entry]).map(({ name, type, description, parameters }) => ({
        name: name ?? type,
        ...(entry.tools && { namespace: entry.name }),
        description,
        inputSchema: parameters,
      })),
    ),
  result(body, id) {
    const { output = [] } = body.input.findLast((item) => item.call_id === id && 'output' in item) ?? {};
    function seen({ type, text, image_url, audio_url }) {
      const [, mimeType, data] = /^data:(.*?);base64,(.*)$/s.exec(image_url ?? audio_url ?? '') ?? [];
      return text === undefined ? { type: type.replace('input_', ''), mimeType, data } : textBlock(text);
    }
    return { content: typeof output === 'string' ? [textBlock(output)] : output.map(seen) };
  },
  *reply(calls) {
    const items = calls.map(({ id, tool: { name, namespace }, arguments: args = {}, text }) => ({
      call_id: id,
      name,
      namespace,
      ...(text
        ? { type: 'custom_tool_call', input: text }
        : { type: 'function_call', arguments: JSON.stringify(args) }),
    }));
    const answer = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: ANSWER }] };
    const id = `resp_${calls[0]?.id ?? 'end'}`;
    yield event('response.created', { response: { id } });
    for (const item of items.length ? items : [answer]) yield event('response.output_item.done', { item });
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    yield event('response.completed', { response: { id, usage } });
  },
};

const gemini = {
  isRound: (path) => path.endsWith(':streamGenerateContent'),
  tools: (body) =>
    (body.tools ?? [])
      .flatMap((entry) => entry.functionDeclarations ?? [])
      .map(({ name, description, parametersJsonSchema }) => ({ name, description, inputSchema: parametersJsonSchema })),
  result(body, id) {
    const parts = body.contents.at(-1).parts;
    const start = parts.findIndex((part) => part.functionResponse?.id?.endsWith(id));
    if (start === -1) return { content: [] };
    const next = parts.findIndex((part, index) => index > start && part.functionResponse);
    const { response, parts: inner = [] } = parts[start].functionResponse;
    const rest = [...inner, ...parts.slice(start + 1, next === -1 ? undefined : next)].map(({ text, inlineData }) =>
      inlineData ? { type: inlineData.mimeType.split('/')[0], ...inlineData } : textBlock(text),
    );
    const text = response.output ?? response.error ?? JSON.stringify(response);
    return { content: [textBlock(text), ...rest], isError: 'error' in response };
  },
  *reply(calls) {
    const parts = calls.map(({ id, tool, arguments: args = {} }) => ({ functionCall: { id, name: tool.name, args } }));
    const content = { role: 'model', parts: parts.length ? parts : [{ text: ANSWER }] };
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    yield `data: ${JSON.stringify({ candidates: [{ content, finishReason: 'STOP' }], usageMetadata })}\n\n`;
  },
};

export const MODEL_APIS = { 'claude-code': anthropic, codex: responses, 'gemini-cli': gemini };

/** Plays a script on a loopback port. `seen` fills as the client's requests arrive. */
export async function startModelApi(client: keyof typeof MODEL_APIS, script: Script = () => []) {
  const api = MODEL_APIS[client];
  const seen = {
    /** Of the first request. */
    tools: [] as SeenTool[],
    /** One for each call of the script, in its order. */
    results: [] as SeenResult[],
    /** The bodies of the first request and of the latest. */
    first: undefined,
    last: undefined,
    /** Of the latest request. */
    headers: undefined,
    /** The paths of requests that were not a round, and got 404. */
    others: [] as string[],
  };
  let rounds: ModelCall[][] = [];
  let awaited: { id: string }[] = [];

  const server = createServer(async (request, response) => {
    const [path] = request.url.split('?');
    if (request.method !== 'POST' || !api.isRound(path)) {
      seen.others.push(path);
      return response.writeHead(404).end();
    }
    seen.last = await json(request);
    seen.headers = request.headers;
    if (!seen.first) {
      seen.first = seen.last;
      seen.tools = api.tools(seen.first);
      rounds = script(seen.tools);
    }
    seen.results.push(...awaited.map(({ id }) => api.result(seen.last, id)));
    const idOf = (index: number) => `call_${String(seen.results.length + index).padStart(5, '0')}`;
    awaited = (rounds.shift() ?? []).map((call, index) => ({ ...call, id: idOf(index) }));
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end([...api.reply(awaited, seen.last)].join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, seen, close: () => server.close().closeAllConnections() };
}
