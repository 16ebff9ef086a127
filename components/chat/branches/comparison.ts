import { addUsage, noUsage } from '@/lib/contract/chat-events';
import { sentArguments, type TimelineEntry } from '@/lib/contract/chat-timeline';
import { stringifyJson } from '@/lib/contract/json';
import type { Packed } from '@/lib/contract/payload';
import { runTimeline } from '../rounds/spans';

/** Text and calls have none of their own: they go with the round before them. */
export function seqOf(entry: TimelineEntry | undefined): number | undefined {
  if (entry?.type === 'round') return entry.started.seq;
  return entry && 'seq' in entry ? entry.seq : undefined;
}

export function entriesFrom(entries: TimelineEntry[], seq: number): TimelineEntry[] {
  const start = entries.findIndex((entry) => (seqOf(entry) ?? -1) >= seq);
  return start === -1 ? [] : entries.slice(start);
}

export function figuresOf(entries: TimelineEntry[]) {
  const rounds = entries.filter((entry) => entry.type === 'round');
  const calls = entries.filter((entry) => entry.type === 'call');
  const spent = entries.map((entry) =>
    entry.type === 'compacted' ? entry : entry.type === 'round' ? entry.reply : undefined,
  );
  const { model, tool } = runTimeline(entries).totals;
  return {
    models: [...new Set(rounds.map(({ started }) => started.model))],
    rounds: rounds.length,
    calls: calls.length,
    failed: calls.filter(({ result }) => result?.outcome === 'tool_error' || result?.outcome === 'failed').length,
    usage: spent.reduce((sum, each) => addUsage(sum, each?.usage ?? noUsage), noUsage),
    ms: model + tool,
  };
}

const indented = (text: string) => text.replace(/^/gm, '    ');

/** A large value is compared by its preview and its size. */
function valueLines({ value, id, bytes }: Packed, text = stringifyJson(value, 2)): string {
  return indented(id ? `${text}\n… ${bytes} B` : text);
}

/** Messages, calls, results and answers as lines to compare. Ids and times, which always differ, are left out. */
export function outline(entries: TimelineEntry[]): string {
  return entries
    .flatMap((entry) => {
      if (entry.type === 'message') return entry.text.replace(/^/gm, '> ');
      if (entry.type === 'text') return entry.text;
      if (entry.type !== 'call') return [];
      const [sent, end] = [sentArguments(entry), entry.result];
      const { content, structuredContent } = end?.result?.value ?? {};
      const blocks = [content ?? structuredContent ?? []].flat() as { text?: unknown }[];
      const words = blocks.map((block) => (typeof block?.text === 'string' ? block.text : stringifyJson(block)));
      return [
        `→ ${entry.server === undefined ? entry.name : `${entry.server} / ${entry.tool}`}`,
        ...(sent ? [valueLines(sent)] : []),
        ...(end
          ? [`← ${end.outcome}`, end.result ? valueLines(end.result, words.join('\n')) : indented(end.error?.en ?? '')]
          : []),
      ];
    })
    .join('\n');
}
