import { resolve } from 'node:path';
import type { RecordingSummary } from '../../contract/recordings';
import { takenOutWords } from '../../contract/taken-out';
import { plural } from '../../contract/text';
import type { Recording } from '../../tap/recordings/recording';
import { Recordings } from '../../tap/recordings/recordings';
import { type CommandContext, note, type Outcome, UsageError } from '../command';
import { plainJson, write } from '../terminal';

type Context = CommandContext<{ saveTest?: string }>;

const NO_RECORDINGS =
  'There are no recordings. Put "plugboard tap --" before a server\'s command in any client to make one.';

function table(recordings: RecordingSummary[]): string {
  const rows = recordings.map(({ id, server, client, startedAt, live, source }) => [
    id,
    new Date(startedAt).toLocaleString('sv'),
    `${client || '(no client yet)'} → ${server}`,
    live ? '(live)' : source === 'import' ? '(imported)' : '',
  ]);
  return rows.map((cells) => cells.join('  ').trimEnd()).join('\n');
}

/** A recording may be larger than any one string, so it is printed in pieces. `--json` makes one document of its lines. */
async function print(context: Context, recording: Recording): Promise<Outcome> {
  const { lines, takenOut } = await recording.traffic.export({}, context.workspace.secrets);
  const { json } = context.options;
  let separator = '';
  if (json) await write(process.stdout, '{"entries":[\n');
  for await (const piece of lines) {
    if (piece === '') continue;
    await write(process.stdout, plainJson(json ? separator + piece.trimEnd().replaceAll('\n', ',\n') : piece));
    separator = ',\n';
  }
  if (json) await write(process.stdout, '\n]}\n');
  if (takenOut.length > 0) note(context, `plugboard: ${takenOutWords(takenOut).en}`);
  return { json: undefined, text: () => '' };
}

async function saveTest(context: Context, recording: Recording, file: string): Promise<Outcome> {
  const [{ testSourceOf }, { recordTest, writeNewTest }] = await Promise.all([
    import('../../tap/recordings/to-test'),
    import('../../checks/tests/record'),
  ]);
  const { source, leftOut } = await testSourceOf(recording);
  const { takenOut, ...test } = await recordTest(context.workspace, source);
  await writeNewTest(resolve(file), test);
  const { server, configuredAs } = recording.details();
  const names = [...new Set(leftOut.map(({ name }) => name))].join(', ');
  const lines = [
    `Saved ${plural(source.calls.length, 'call')} in ${file}.`,
    leftOut.length > 0 && `Left out ${plural(leftOut.length, 'call')} with no result to expect again: ${names}.`,
    takenOut.length > 0 && takenOutWords(takenOut).en,
    !configuredAs && `The test calls a server named ${server}. Add one to .mcp.json before you run it.`,
  ];
  return {
    json: { file, calls: source.calls.length, leftOut: leftOut.length, takenOut },
    text: () => lines.filter(Boolean).join('\n'),
  };
}

export async function run(context: Context): Promise<Outcome> {
  const { workspace, options } = context;
  const [id] = context.operands;
  const recordings = new Recordings(workspace);
  if (id === undefined) {
    if (options.saveTest !== undefined) throw new UsageError('--save-test needs the id of a recording.');
    const listed = await recordings.list();
    return { json: { recordings: listed }, text: () => table(listed) || NO_RECORDINGS };
  }
  try {
    const recording = await recordings.open(id);
    // Saving comes first, so that a refusal is not buried under the findings.
    const saved = options.saveTest === undefined ? undefined : await saveTest(context, recording, options.saveTest);
    for (const { code, summary, fix } of recording.details().findings)
      note(context, `plugboard: ${code}: ${summary.en}${fix ? `\n  Fix: ${fix.en}` : ''}`);
    return saved ?? (await print(context, recording));
  } finally {
    recordings.close();
  }
}
