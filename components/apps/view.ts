import type { CallToolResult, JSONRPCMessage, Tool } from '@modelcontextprotocol/client';
import { AppBridge, type McpUiHostContext, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';
import { type AppCall, type OpenedApp, VIEW_EVENTS } from '@/lib/contract/apps';
import { errorInfo } from '@/lib/contract/errors';
import type { RequestOf } from '@/lib/contract/page-api';
import { verbatim } from '@/lib/contract/text';
import { isJsonObject, objectOr, withPlainNumbers } from '@/lib/contract/values/json';
import type { Packed } from '@/lib/contract/values/payload';
import manifest from '@/package.json';
import { api } from '../client/api';
import { t } from '../client/locale';
import { noteInUse } from './apps-in-use';
import { followSurroundings } from './host-context';
import { messages } from './messages';
import type { CallState } from './tool-app';
import { answerForPage, answerForServer } from './view-requests';
import type { ViewState } from './view-state';

/** A view that sends faster than its messages can be recorded must not fill the page's memory. */
const MOST_WAITING = 2000;

/** A posted message may hold what JSON cannot, such as a cycle, which must not cost the messages around it. */
function asJson(message: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(message));
  } catch {
    return undefined;
  }
}

/** Sends a view's messages to the trace, in order and one request at a time. */
function frameLog(call: AppCall, viewId: string) {
  const waiting: RequestOf<'apps/record'>['frames'] = [];
  let recorded: Promise<unknown> = Promise.resolve();
  // A trace that cannot be reached is no reason to stop the app.
  const send = () => api('apps/record', { ...call, viewId, frames: waiting.splice(0) }).catch(() => {});
  return {
    add(direction: 'in' | 'out', posted: unknown): void {
      const message = asJson(posted);
      if (!isJsonObject(message) || waiting.length >= MOST_WAITING) return;
      if (waiting.push({ direction, message }) === 1) recorded = recorded.then(send);
    },
    /** Resolves once all that was added so far is in the trace. */
    caughtUp: () => recorded,
  };
}

const SILENT_AFTER_MS = 3000;
const TEARDOWN_MS = 2000;

const unpack = async (call: AppCall, { id, value }: Packed) =>
  withPlainNumbers(await api('apps/unpack', { ...call, id, value }));

function createBridge({ domains, allow }: OpenedApp, hostContext: McpUiHostContext): AppBridge {
  // With a client, the bridge would pass on every call unchecked.
  return new AppBridge(
    null,
    { name: 'plugboard', title: 'Plugboard', version: manifest.version },
    {
      openLinks: {},
      serverTools: {},
      serverResources: {},
      logging: {},
      message: { text: {} },
      updateModelContext: { text: {}, structuredContent: {} },
      sandbox: { csp: domains, permissions: allow ? { clipboardWrite: {} } : {} },
    },
    { hostContext },
  );
}

/** One app's frame and the conversation with it, from its first message to its teardown. */
export class View {
  readonly #call: AppCall;
  readonly #state: ViewState;
  readonly #frame = document.createElement('iframe');
  readonly #shown = new AbortController();
  readonly #listening = new AbortController();
  #bridge?: AppBridge;
  #latest?: CallState;
  #sent: 'nothing' | 'input' | 'outcome' = 'nothing';
  #sending = Promise.resolve();

  constructor(holder: HTMLElement, call: AppCall, tool: string, state: ViewState) {
    this.#call = call;
    this.#state = state;
    this.#open(holder, tool).catch((error) => this.#shown.signal.aborted || state.error.set(errorInfo(error)));
  }

  /** Tells the view what it has not yet heard about its call, once it is listening. */
  update(latest = this.#latest): void {
    this.#latest = latest;
    this.#sending = this.#sending.then(() => this.#tell()).catch((error) => this.#state.error.set(errorInfo(error)));
  }

  /** Must be called while the frame is still in the document. */
  async close(): Promise<void> {
    this.#shown.abort();
    const frame = this.#frame;
    if (this.#bridge?.getAppVersion()) {
      // Any other way of moving a frame reloads it. Where this one is missing, the view gets no time to answer.
      if (frame.isConnected && 'moveBefore' in Element.prototype) document.body.moveBefore(frame, null);
      frame.hidden = true;
      await this.#bridge.teardownResource({}, { timeout: TEARDOWN_MS }).catch(() => {});
    }
    this.#listening.abort();
    frame.remove();
    await this.#bridge?.close();
  }

  async #open(holder: HTMLElement, tool: string): Promise<void> {
    const [call, state, frame, shown] = [this.#call, this.#state, this.#frame, this.#shown.signal];
    const opened = await api('apps/open', { ...call, tool, relaxed: state.relaxed }, shown);
    if (shown.aborted) return;
    state.opened.set(opened);
    for (const entry of opened.refused) state.addProblem(messages.refusedDomain(entry));

    Object.assign(frame, { src: opened.url, allow: opened.allow, title: t(messages.appOf(tool)) });
    frame.className = 'block size-full';
    frame.sandbox.value = 'allow-scripts allow-same-origin allow-forms';
    frame.onload = () =>
      setTimeout(() => state.phase.get() === 'starting' && state.phase.set('silent'), SILENT_AFTER_MS);
    holder.append(frame);

    const log = frameLog(call, opened.viewId);
    const toolInfo = { tool: withPlainNumbers(opened.tool) as Tool };
    const tellContext = () => state.phase.get() === 'connected' && bridge.setHostContext(context());
    const around = followSurroundings(holder, state.fullScreen, tellContext, shown);
    const context = () => ({ ...around(), toolInfo });
    const bridge: AppBridge = createBridge(opened, context());
    const link = { call, tool, state, frame, shown, traced: log.caughtUp };
    this.#bridge = bridge;
    answerForServer(bridge, link);
    answerForPage(bridge, link);
    bridge.oninitialized = () => {
      if (shown.aborted) return;
      state.takesFullScreen.set(bridge.getAppCapabilities()?.availableDisplayModes?.includes('fullscreen') ?? true);
      if (!state.takesFullScreen.get()) state.fullScreen.set(false);
      state.phase.set('connected');
      // A view that has reloaded itself starts from nothing.
      this.#sent = 'nothing';
      tellContext();
      this.update();
    };
    const noteUse = () => document.activeElement === frame && noteInUse(call.callId);
    // The focus has moved only after the event.
    window.addEventListener('blur', () => setTimeout(noteUse), { signal: shown });
    await bridge.connect(this.#transport(log.add));
  }

  #transport(record: ReturnType<typeof frameLog>['add']): PostMessageTransport {
    const relay = this.#frame.contentWindow as Window;
    const hear = ({ source, data }: MessageEvent<unknown>) => {
      if (source !== relay || !isJsonObject(data)) return;
      if (data.method === VIEW_EVENTS.escape) return this.#state.fullScreen.set(false);
      record('in', data);
      const { uri, directive, sample, message } = objectOr(data.params);
      if (data.method === VIEW_EVENTS.blocked) this.#state.addBlocked(`${uri}`, `${directive}`, `${sample}`);
      if (data.method === VIEW_EVENTS.error) this.#state.addProblem(verbatim(`${message}`));
    };
    window.addEventListener('message', hear, { signal: this.#listening.signal });
    return Object.assign(new PostMessageTransport(relay, relay), {
      async send(message: JSONRPCMessage) {
        record('out', message);
        relay.postMessage(message, '*');
      },
    });
  }

  async #tell(): Promise<void> {
    const bridge = this.#bridge;
    if (!bridge || !this.#latest || this.#state.phase.get() !== 'connected' || this.#shown.signal.aborted) return;
    const { input, running, result } = this.#latest;
    if (this.#sent === 'nothing') {
      this.#sent = 'input';
      await bridge.sendToolInput({ arguments: await unpack(this.#call, input) });
    }
    if (this.#sent !== 'input' || running) return;
    this.#sent = 'outcome';
    if (result) await bridge.sendToolResult((await unpack(this.#call, result)) as CallToolResult);
    else await bridge.sendToolCancelled({ reason: 'The call ended without a result.' });
  }
}
