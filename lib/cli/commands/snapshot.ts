import { specsToCheck } from '../../checks/servers-to-check';
import { messages } from '../../checks/snapshot/messages';
import { acceptSnapshot } from '../../checks/snapshot/snapshots';
import { errorInfo, PlugboardError } from '../../contract/errors';
import { takenOutWords } from '../../contract/taken-out';
import type { CommandContext, Outcome } from '../command';
import { changeLines, changesInEnglish } from './diff';

export async function run({ workspace, operands, signal }: CommandContext): Promise<Outcome> {
  const options = { ...workspace, signal };
  const specs = specsToCheck(options, operands[0]);
  if (specs.length === 0) throw new PlugboardError('not_found', messages.noServers);
  const outcomes = await Promise.allSettled(specs.map((spec) => acceptSnapshot(options, spec)));
  const { written, errors } = workspace.secrets.maskForTerminal({
    written: outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : [])),
    errors: outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? errorInfo(outcome.reason).message : [])),
  });
  const text = () =>
    [
      ...written.flatMap((snapshot) => [
        `Wrote ${snapshot.file}${snapshot.changes.length > 0 ? ', which accepts these changes:' : ''}`,
        ...changeLines([snapshot]).map((line) => `  ${line}`),
        ...(snapshot.takenOut.length > 0 ? [`  ${takenOutWords(snapshot.takenOut).en}`] : []),
      ]),
      ...errors,
    ].join('\n');
  const json = { files: written.map(({ file }) => file), changes: changesInEnglish(written), errors };
  return { json, text, failed: errors.length > 0 };
}
