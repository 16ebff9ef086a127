import { BUDGET } from '../tap/recordings/files';
import { RecordingWriter } from '../tap/recordings/writer';
import { recordingsOf } from './tap';
import { testProject } from './workspace';

export const lineOf = (message) => Buffer.from(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
export const codesOf = (recording) => recording.details().findings.map(({ code }) => code);
export const callOf = (id, name, more = {}) => ({ id, method: 'tools/call', params: { name, arguments: {}, ...more } });
export const said = (text) => ({ content: [{ type: 'text', text }] });
export const hello = (capabilities) => ({
  id: 0,
  method: 'initialize',
  params: { capabilities, clientInfo: { name: 'c' } },
});

export function writerIn(project, about = {}, budget = BUDGET) {
  const destination = {
    dataDir: project.dataDir,
    about: { source: 'tap', startedAt: Date.now(), name: 's', ...about },
  };
  return new RecordingWriter(Promise.resolve(destination), { budget });
}

/** A recording of these messages, each with its side and its time. */
export async function recorded(...messages) {
  const project = testProject();
  const writer = writerIn(project);
  for (const [side, message, time] of messages)
    writer.add(side, Buffer.isBuffer(message) ? message : lineOf(message), time);
  await writer.close();
  return recordingsOf(project).newest();
}
