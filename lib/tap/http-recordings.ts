import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { createParser } from 'eventsource-parser';
import type { HttpExchange } from '../contract/trace';
import { type JsonObject, objectOr } from '../contract/values/json';
import { shorten } from '../contract/values/shorten';
import { MAX_MESSAGE_BYTES, parseMessages } from '../mcp/json-rpc';
import { findCredentials, findInSetting, replaceSpans, type Span } from '../secrets/scan';
import { maskOfDigest } from '../secrets/secrets';
import { messages } from './messages';
import { isRequest, metaOf } from './protocol';
import { preciseNow, RecordingWriter } from './recordings/writer';
import { sayNotRecorded } from './server-process';
import { destinationOf, digester, fingerprintsOfAll, type TapOptions } from './tapped-secrets';

const IDLE_MS = 30 * 60_000;
const MOST_CLIENTS = 50;
const MOST_REMEMBERED_SECRETS = 1000;
const REFUSAL_CHARACTERS = 2000;
/** A longer request is not stored a second time merely to be shown with its exchange. */
const LONGEST_FOLDED = 64_000;
/** Headers that repeat arguments or differ each time, where a random word is no key. */
const DATA_HEADER = /^(?:mcp-name|mcp-param-.*|trace(?:parent|state)|baggage|sentry-trace|user-agent|if-.*|x-b3-.*)$/;

/** One client's recording. */
class Client {
  readonly recording: RecordingWriter;
  /** A session of the older protocol has begun in it, so another handshake is another recording. */
  isTaken = false;
  /** Its handshake gave it no session id, so a stream that it opens is part of this recording. */
  isStateless = false;
  openExchanges = 0;
  idle?: NodeJS.Timeout;
  readonly #known = new Set<string>();
  readonly #idOf?: (value: string) => string;

  constructor(url: URL, options: TapOptions) {
    const startedAt = Date.now();
    try {
      this.#idOf = digester(options);
    } catch {
      // The recording fails for the same reason, and says so.
    }
    const destination = Promise.resolve().then(() => destinationOf(options, { url: url.href }, startedAt));
    this.recording = new RecordingWriter(destination, { onFailure: sayNotRecorded });
  }

  /** Stores a mask in place of each of these secrets, and has them masked wherever else they turn up. */
  masked(text: string, secrets: Span[]): string {
    const idOf = this.#idOf;
    if (!idOf) return replaceSpans(text, secrets, () => '••••');
    this.recording.addSecrets(
      fingerprintsOfAll(
        secrets.filter(({ value }) => !this.#known.has(value)),
        idOf,
      ),
    );
    if (this.#known.size > MOST_REMEMBERED_SECRETS) this.#known.clear();
    for (const { value } of secrets) this.#known.add(value);
    return replaceSpans(text, secrets, ({ value }) => maskOfDigest(idOf(value)));
  }

  maskedHeaders(headers: IncomingHttpHeaders, areSettings: boolean): Record<string, string> {
    return Object.fromEntries(
      Object.entries(headers).map(([name, value = '']) => {
        const text = [value].flat().join(', ');
        const find = areSettings && !DATA_HEADER.test(name) ? findInSetting : findCredentials;
        return [name, this.masked(text, find(text, name))];
      }),
    );
  }
}

/** Undoes a response's compression for the recording. The client gets it compressed. */
function decoding(encoding: unknown, onText: (text: string) => void) {
  const decoder = new TextDecoder();
  const read = (chunk: Buffer) => onText(decoder.decode(chunk, { stream: true }));
  if (encoding === undefined || encoding === 'identity') return { write: read, end: (done: () => void) => done() };
  const stream = (encoding === 'br' ? createBrotliDecompress() : createUnzip()).on('data', read).on('error', () => {});
  return {
    write: (chunk: Buffer) => void stream.write(chunk),
    end: (done: () => void) => void (stream.closed ? done() : stream.on('close', done).end()),
  };
}

/** Sorts the exchanges on one port into a recording for each client: by its session, or else by what it calls itself. */
export class HttpRecordings {
  readonly #url: URL;
  readonly #options: TapOptions;
  /** Oldest first. */
  readonly #clients = new Set<Client>();
  readonly #byKey = new Map<string, Client>();
  #exchanges = 0;

  constructor(url: URL, options: TapOptions) {
    this.#url = url;
    this.#options = options;
  }

  /** Records a request that is on its way, and gives the means to record its response. */
  begin(request: IncomingMessage, path: string, body: Buffer, startedAt: number) {
    const text = body.toString();
    const [message] = parseMessages(text);
    const { client, hasSession } = this.#clientOf(request, path, message);
    const { recording } = client;
    // Without a session, only the exchange itself ties a reply to its request.
    const scope = hasSession || !message ? undefined : String(++this.#exchanges);
    let lastChunkAt = startedAt;
    const frame = (direction: 'in' | 'out', text: string, time = lastChunkAt) =>
      recording.event({ kind: 'frame', direction, text, scope }, time);
    const address = this.#url.origin + path;
    const { method = 'GET' } = request;
    const http: HttpExchange = {
      method,
      url: client.masked(address, findInSetting(address)),
      requestHeaders: client.maskedHeaders(request.headers, true),
      durationMs: 0,
    };
    const recordExchange = (error?: string) =>
      recording.event({
        kind: 'http',
        ...http,
        error,
        body: message && text.length <= LONGEST_FOLDED ? text : undefined,
      });
    client.openExchanges++;
    if (message) frame('out', text, startedAt);

    let content: ReturnType<typeof decoding> | undefined;
    let [whole, isStream, isSession] = ['', false, false];
    const events = createParser({
      maxBufferSize: MAX_MESSAGE_BYTES,
      onEvent: ({ event = 'message', data }) => {
        exchange.awaitsFirstEvent = false;
        if (event === 'message' && data.trim()) frame('in', data);
        if (event !== 'endpoint' || !URL.canParse(data.trim(), address)) return;
        const { pathname, search } = new URL(data.trim(), address);
        this.#byKey.set(`endpoint ${pathname}${search}`, client);
        isSession = true;
      },
    });

    const finish = (hasClientLeft: boolean) => {
      const { status = 0 } = http;
      const isRefusal = status >= 400;
      if (!isStream && message && (isRefusal ? parseMessages(whole)[0]?.id != null : whole.trim())) frame('in', whole);
      if (isRefusal) recordExchange(shorten(whole, REFUSAL_CHARACTERS) || undefined);
      // In a session the reply may still come on another stream.
      if (message && isRequest(message) && (hasClientLeft || scope)) {
        const requestId = scope ? `${scope} ${message.id}` : String(message.id);
        recording.event({ kind: 'abandoned', requestId, status: hasClientLeft ? 'cancelled' : 'unanswered' });
      }
      if (!hasSession && (isRefusal || status < 200) && opensSession(request, message, client)) client.isTaken = false;
      client.openExchanges--;
      client.idle?.refresh();
      if (isSession || (method === 'DELETE' && hasSession && !isRefusal)) void this.#end(client);
    };

    const exchange = {
      awaitsFirstEvent: false,
      answer: (status: number, headers: IncomingHttpHeaders) => {
        const session = headers['mcp-session-id'];
        if (message?.method === 'initialize') client.isStateless = status === 200 && !session;
        if (session && this.#clients.has(client)) this.#byKey.set(`session ${session}`, client);
        Object.assign(http, {
          status,
          responseHeaders: client.maskedHeaders(headers, false),
          durationMs: preciseNow() - startedAt,
        });
        if (status < 400) recordExchange();
        isStream = status === 200 && /^text\/event-stream/i.test(String(headers['content-type']));
        exchange.awaitsFirstEvent = isStream && method === 'GET';
        // Other bodies, such as those of a sign-in, are not kept.
        if (!isStream && status < 400 && !(message && status === 200 && isRequest(message))) return;
        content = decoding(headers['content-encoding'], (piece) => {
          if (isStream) feed(events, piece);
          else if (whole.length < MAX_MESSAGE_BYTES) whole += piece;
        });
      },
      read: (chunk: Buffer, arrivedAt: number) => {
        lastChunkAt = arrivedAt;
        content?.write(chunk);
      },
      fail: (error: string) => {
        http.durationMs = preciseNow() - startedAt;
        recordExchange(error);
      },
      end: (hasClientLeft: boolean) => (content ? content.end(() => finish(hasClientLeft)) : finish(hasClientLeft)),
    };
    return exchange;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#clients].map((client) => this.#end(client)));
  }

  #clientOf(request: IncomingMessage, path: string, message: JsonObject | undefined) {
    const { 'mcp-session-id': session, 'user-agent': agent } = request.headers;
    const inSession = this.#byKey.get(session ? `session ${session}` : `endpoint ${path}`);
    if (inSession || session) return { client: inSession ?? this.#add(`session ${session}`), hasSession: true };

    const { params } = message ?? {};
    const { name } = objectOr(metaOf(params, 'clientInfo') ?? objectOr(params).clientInfo);
    const key = name === undefined ? `agent ${agent}` : `name ${name} ${agent}`;
    const known = this.#byKey.get(key);
    const opens = opensSession(request, message, known);
    const client = known && !(known.isTaken && (opens || name !== undefined)) ? known : this.#add(key);
    this.#byKey.set(`agent ${agent}`, client);
    client.isTaken ||= opens;
    return { client, hasSession: false };
  }

  #add(key: string): Client {
    const [oldest] = this.#clients;
    if (oldest && this.#clients.size >= MOST_CLIENTS) void this.#end(oldest);
    const client = new Client(this.#url, this.#options);
    client.idle = setTimeout(() => client.openExchanges === 0 && this.#end(client), IDLE_MS).unref();
    this.#clients.add(client);
    this.#byKey.set(key, client);
    return client;
  }

  async #end(client: Client): Promise<void> {
    if (!this.#clients.delete(client)) return;
    for (const [key, each] of this.#byKey) if (each === client) this.#byKey.delete(key);
    clearTimeout(client.idle);
    client.recording.event({ kind: 'lifecycle', phase: 'closed', text: messages.recordingEnded });
    await client.recording.close();
  }
}

/** An `initialize`, or the stream with which the older SSE transport begins. */
function opensSession({ method, headers }: IncomingMessage, message: JsonObject | undefined, known?: Client): boolean {
  const opensStream = method === 'GET' && String(headers.accept).includes('text/event-stream');
  return message?.method === 'initialize' || (opensStream && !known?.isStateless);
}

/** The parser throws once an event has outgrown its limit, and the rest of that stream is then only passed on. */
function feed(parser: ReturnType<typeof createParser>, text: string): void {
  try {
    parser.feed(text);
  } catch {}
}
