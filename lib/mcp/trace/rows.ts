import type { TraceEntry, TraceRow } from '../../contract/trace';
import { exactDigits, type JsonObject, objectOr, stringifyJson, tryParseJson } from '../../contract/values/json';
import { shorten } from '../../contract/values/shorten';
import { preview } from '../../store/payloads/preview';
import { PYTHON_TRACEBACK } from '../stdio/log-records';
import type { Entry } from './entry';
import { gistOf } from './frames';

const LONGEST_SUMMARY = 240;

const isFrame = ({ direction, kind }: Entry) => direction !== undefined && kind !== 'http';
const messageIn = (text: string): JsonObject => objectOr(tryParseJson(text));

const causeFirst = (text: string) =>
  text.startsWith(PYTHON_TRACEBACK) ? text.slice(text.lastIndexOf('\n') + 1) : text;

export function summaryOf(gist: unknown = ''): string {
  const text = typeof gist === 'string' && !exactDigits(gist) ? gist : stringifyJson(preview(gist).value);
  return shorten(text, LONGEST_SUMMARY);
}

function factsOf({ text, cut, payloadId, pair, http, folded, summary, ...facts }: Entry): Omit<TraceRow, 'summary'> {
  return Object.assign(facts, { pairId: pair?.id });
}

export function rowOf(entry: Entry): TraceRow {
  entry.summary ??= summaryOf(isFrame(entry) ? gistOf(messageIn(entry.text)) : causeFirst(entry.text));
  return { ...factsOf(entry), summary: entry.summary };
}

export function detailOf(entry: Entry): TraceEntry {
  const { text, cut, payloadId } = entry;
  return { ...rowOf(entry), text, cut, part: payloadId === undefined ? undefined : { id: payloadId, path: [] } };
}

/** One line of an export. `whole` is the text of an entry that was cut, if it is still held. */
export function exportedLine(entry: Entry, whole: string | undefined): object {
  const { time, ...row } = factsOf(entry);
  const text = whole ?? entry.text;
  const truncated = entry.cut && whole === undefined;
  const http = entry.kind === 'http' ? entry.http : undefined;
  const content = isFrame(entry) && !truncated ? { message: messageIn(text) } : { text };
  return {
    time: new Date(time).toISOString(),
    ...row,
    ...(http ? { http } : content),
    truncated: truncated || undefined,
  };
}
