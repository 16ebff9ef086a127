import type { PageBench } from '../page-rows';
import type { Report, Row } from '../report';
import { measureChats, measureStreaming } from './chat-rows';
import { measureClients, measureDiff, measureProbe, measureSavedTests } from './check-rows';
import { startInstantModel } from './instant-model';
import type { NoteJob } from './project';
import { measureHeavyCall, measureManyServers, measureManyTools } from './server-rows';
import { measureLargeResult, measureLongChat, measureRecording } from './transfer-rows';

export type Note = (label: string, unit: string, sample: number) => void;

const SIZES = [
  ['Usual', 1],
  ['Ten times', 10],
] as const;

const JOBS = {
  diff: { subject: 'N changed tools', usual: 1000, measure: measureDiff },
  probe: { subject: 'Probe of N tools', usual: 10, measure: measureProbe },
  recordings: { subject: 'Recording of N messages', usual: 10_000, measure: measureRecording },
  tests: { subject: 'N saved tests', usual: 50, measure: measureSavedTests },
  transfer: { subject: 'Chat of N calls', usual: 300, measure: measureLongChat },
  model: { subject: 'Result of N MB', usual: 5, measure: measureLargeResult },
  clients: { subject: 'N tools against clients', usual: 500, measure: measureClients },
};

const rows = new Map<string, Row>();

function rowOf(label: string, unit?: string): Row {
  const row = rows.get(label) ?? { label, unit };
  rows.set(label, row);
  return row;
}

/** Long jobs, each with its time, the longest wait of another request, and the memory that it added. */
export async function measureJobs({ browser }: PageBench, report: Report, wanted: (part: string) => boolean) {
  for (const [part, { subject, usual, measure }] of Object.entries(JOBS)) {
    for (const [size, times] of wanted(part) ? SIZES : []) {
      const note: NoteJob = (label, { ms, waitMs, moreMiB }) => {
        const samples = { ms, 'longest wait': waitMs, 'more MiB': moreMiB };
        for (const [name, sample] of Object.entries(samples))
          if (sample !== undefined) report.add(rowOf(`${subject}: ${label}`), `${size}, ${name}`, Math.round(sample));
      };
      await measure(browser, usual * times, note);
    }
  }
}

/** Plugboard alone, on each kind of work at its usual size and at ten times that. */
export async function measureWide(bench: PageBench, report: Report, wanted: (part: string) => boolean): Promise<void> {
  const model = await startInstantModel();
  /** What goes on while later parts are measured. */
  const idling: Promise<void>[] = [];
  const parts: Record<string, (times: number, note: Note) => Promise<void>> = {
    servers: (times, note) => measureManyServers(bench, 5 * times, note),
    tools: (times, note) => measureManyTools(bench, 1000 * times, note),
    results: (times, note) => measureHeavyCall(bench, 'Result of N MB', 'big_json', 5 * times, note, idling),
    logs: (times, note) => measureHeavyCall(bench, 'N log lines', 'flood', 10_000 * times, note, idling),
    streaming: (times, note) => measureStreaming(bench.browser, model, 2000 * times, note),
    chats: (times, note) => measureChats(bench.browser, model, 100 * times, note),
  };
  for (const [part, measure] of Object.entries(parts)) {
    for (const [size, times] of wanted(part) ? SIZES : [])
      await measure(times, (label, unit, sample) => report.add(rowOf(label, unit), size, sample));
  }
  await Promise.all(idling);
}
