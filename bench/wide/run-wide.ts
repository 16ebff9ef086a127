import type { PageBench } from '../page-rows';
import type { Report, Row } from '../report';
import { measureChats, measureStreaming } from './chat-rows';
import { startInstantModel } from './instant-model';
import { measureHeavyCall, measureManyServers, measureManyTools } from './server-rows';

export type Note = (label: string, unit: string, sample: number) => void;

const rows = new Map<string, Row>();

/** Plugboard alone, on each kind of work at its usual size and at ten times that. */
export async function measureWide(bench: PageBench, report: Report, wanted: (part: string) => boolean): Promise<void> {
  const model = await startInstantModel();
  const parts: Record<string, (times: number, note: Note) => Promise<void>> = {
    servers: (times, note) => measureManyServers(bench, 5 * times, note),
    tools: (times, note) => measureManyTools(bench, 1000 * times, note),
    streaming: (times, note) => measureStreaming(bench.browser, model, 2000 * times, note),
    chats: (times, note) => measureChats(bench.browser, model, 100 * times, note),
    results: (times, note) => measureHeavyCall(bench, 'Result of N MB', 'big_json', 5 * times, note),
    logs: (times, note) => measureHeavyCall(bench, 'N log lines', 'flood', 10_000 * times, note),
  };
  for (const [part, measure] of Object.entries(parts)) {
    for (const [column, times] of wanted(part)
      ? ([
          ['Usual', 1],
          ['Ten times', 10],
        ] as const)
      : []) {
      await measure(times, (label, unit, sample) => {
        const row = rows.get(label) ?? { label, unit };
        rows.set(label, row);
        report.add(row, column, sample);
      });
    }
  }
}
