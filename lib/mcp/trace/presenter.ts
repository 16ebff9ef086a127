import type { Masker } from '../../config/masker';
import { exactDigits, type JsonObject, objectOr, stringifyJson, tryParseJson } from '../../contract/json';
import type { HttpExchange, TraceEntry, TraceKind, TraceRow } from '../../contract/trace';
import { maskEncoded, maskedStart } from '../../store/payload-mask';
import { preview } from '../../store/payload-preview';
import type { Entry } from './entry';
import { gistOf } from './frames';
import { maskPrinted } from './printed-secrets';

const LONGEST_SUMMARY = 240;
const PRINTED = new Set<TraceKind>(['log', 'stderr', 'stdout', 'http', 'lifecycle']);

const isFrame = ({ direction, kind }: Entry) => direction !== undefined && kind !== 'http';

/** Turns entries into what a person may see. */
export class Presenter {
  readonly #masker: Masker;

  constructor(masker: Masker) {
    this.#masker = masker;
  }

  mask(kind: TraceKind, text: string): string {
    const masked = maskEncoded(this.#masker, text);
    return PRINTED.has(kind) ? maskPrinted(this.#masker, masked) : masked;
  }

  start(kind: TraceKind, text: string, length: number): string {
    return maskedStart(text, length, (read) => this.mask(kind, read));
  }

  summary(kind: TraceKind, gist: unknown = ''): string {
    const text =
      typeof gist === 'string' && !exactDigits(gist) ? gist : stringifyJson(preview(gist, this.#masker).value);
    return this.start(kind, text, LONGEST_SUMMARY);
  }

  http(exchange: HttpExchange): HttpExchange {
    return this.#masker.mask({ ...exchange, error: exchange.error && this.mask('http', exchange.error) });
  }

  row(entry: Entry): TraceRow {
    const { text, cut, payloadId, pair, http, folded, ...row } = entry;
    entry.summary ??= this.summary(entry.kind, isFrame(entry) ? gistOf(messageIn(text)) : text);
    const [method, subject] = [row.method, row.subject].map((name) => name && this.mask(entry.kind, name));
    return { ...row, method, subject, summary: entry.summary, pairId: pair?.id };
  }

  entry(entry: Entry): TraceEntry {
    const { kind, text, cut, payloadId } = entry;
    const part = payloadId === undefined ? undefined : { id: payloadId, path: [] };
    return { ...this.row(entry), text: this.mask(kind, text), cut, part };
  }

  /** One line of an export. */
  line(entry: Entry, whole: string | undefined): string {
    const { summary, time, ...row } = this.row(entry);
    const text = whole ?? entry.text;
    const truncated = entry.cut && whole === undefined;
    const http = entry.kind === 'http' ? entry.http && this.http(entry.http) : undefined;
    const content =
      isFrame(entry) && !truncated
        ? { message: this.#message(entry.kind, text) }
        : { text: this.mask(entry.kind, text) };
    const head = this.#masker.mask({ time: new Date(time).toISOString(), ...row });
    return `${stringifyJson({ ...head, ...(http ? { http } : content), truncated: truncated || undefined })}\n`;
  }

  /** Masked as a value, because a mask in the text of a number would break the JSON. */
  #message(kind: TraceKind, text: string): unknown {
    return this.#masker.mask(messageIn(PRINTED.has(kind) ? maskPrinted(this.#masker, text) : text));
  }
}

function messageIn(text: string): JsonObject {
  return objectOr(tryParseJson(text));
}
