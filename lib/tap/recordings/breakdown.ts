import type { Finding } from '../../contract/servers/servers';
import type { HttpExchange } from '../../contract/trace';
import { thrownIn } from '../../mcp/diagnosis/process';
import { findings } from '../messages';
import { isHandshake } from '../protocol';
import type { Frame, ReadEvent } from './reader';

const MOST_LINES = 100;
/** A longer line is not quoted, as a cut could leave a piece of a secret. */
const LONGEST_LINE = 500;

/** Why a recording's client cannot use its server. A server that comes back has no finding. */
export class Breakdown {
  #ofProcess?: Finding;
  #ofRequest?: Finding;
  /** The end of what the present process has written. */
  #stderr: string[] = [];
  #hasServed = false;
  #awaitsHandshake = false;

  get findings(): Finding[] {
    return [this.#ofProcess, this.#ofRequest].filter((finding) => finding !== undefined);
  }

  note(event: ReadEvent): void {
    if (event.kind === 'frame') this.#noteFrame(event);
    else if (event.kind === 'http') this.#ofRequest = this.#refusalIn(event) ?? this.#ofRequest;
    else if (event.kind === 'lifecycle') this.#notePhase(event);
    else if (event.kind === 'gap') this.#awaitsHandshake = false;
    else if (event.kind === 'stderr' && event.text.trim() && event.text.length <= LONGEST_LINE) {
      if (this.#stderr.push(event.text) > MOST_LINES) this.#stderr.shift();
    }
  }

  #noteFrame({ direction, message, byTap }: Frame): void {
    if (direction === 'out') this.#awaitsHandshake ||= isHandshake(message.method);
    else if (message.method === undefined) this.#awaitsHandshake = false;
    if (direction === 'out' || byTap || message.result === undefined) return;
    this.#hasServed = true;
    this.#ofRequest = undefined;
  }

  /** Once the server has served, another status is one call's failure, or that of a method which it need not offer. */
  #refusalIn({ method, status, error, requestHeaders }: HttpExchange): Finding | undefined {
    if (status === undefined) return error === undefined ? undefined : findings.unreachable(error);
    if (status === 401 || status === 403) return findings.unauthorized(status, 'authorization' in requestHeaders);
    const isExplained = this.#hasServed || this.#ofRequest?.code === 'unauthorized';
    return status >= 400 && method === 'POST' && !isExplained ? findings.httpRefused(status) : undefined;
  }

  #notePhase({ phase, text, staysOpen }: Extract<ReadEvent, { kind: 'lifecycle' }>): void {
    if (phase === 'starting') this.#stderr = [];
    else if (phase === 'connected' && staysOpen) this.#ofProcess = undefined;
    else if (phase === 'failed') {
      this.#ofProcess = findings.serverFailed(text, thrownIn(this.#stderr) ?? this.#stderr.at(-1), this.#hasServed);
      this.#stderr = [];
    } else if (phase === 'closed' && this.#awaitsHandshake && this.findings.length === 0)
      this.#ofRequest = findings.handshakeUnanswered;
  }
}
