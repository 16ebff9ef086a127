import { messages } from '../../checks/snapshot/messages';
import { snapshotFileOf } from '../../checks/snapshot/snapshot-files';
import { diffSnapshots } from '../../checks/snapshot/snapshots';
import { changeFails, type Gate, isAcceptable } from '../../contract/checks';
import { PlugboardError } from '../../contract/errors';
import { CHANGE_KINDS, itemOf, type SnapshotDiff, type Standing, standingOf } from '../../contract/snapshots';
import { plural } from '../../contract/text';
import type { CommandContext, Outcome } from '../command';

type DiffOptions = Pick<Gate, 'failOn'>;

export function changesInEnglish(diffs: SnapshotDiff[]) {
  return diffs.flatMap(({ server, changes }) =>
    changes.map(({ summary, ...change }) => ({ server, ...change, message: summary.en })),
  );
}

export function changeLines(diffs: SnapshotDiff[]): string[] {
  return diffs.flatMap(({ server, changes }) =>
    changes.map((change) => {
      const { kind, summary } = change;
      const label = standingOf(change) === 'uncompared' ? 'not compared' : kind;
      const place = [server, itemOf(change)].filter(Boolean).join(' ');
      return `${label}: ${place}: ${summary.en.replaceAll('\n', '\n  ')}`;
    }),
  );
}

function tallyOf(diffs: SnapshotDiff[]): string {
  const standings = diffs.flatMap(({ changes }) => changes.map(standingOf));
  const count = (standing: Standing) => standings.filter((each) => each === standing).length;
  const uncompared = count('uncompared');
  const compared = diffs.filter(({ file }) => file).length - uncompared;
  const found = standings.length > uncompared ? CHANGE_KINDS.map((kind) => `${count(kind)} ${kind}`) : ['no changes'];
  return [
    (compared > 0 || uncompared === 0) && `${plural(compared, 'snapshot')} compared: ${found.join(', ')}`,
    uncompared > 0 && `${plural(uncompared, 'snapshot')} could not be compared`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function diffOutcome(diffs: SnapshotDiff[], options: DiffOptions): Outcome {
  const changes = diffs.flatMap((diff) => diff.changes);
  const withoutSnapshot = diffs.filter(({ file }) => !file).map(({ server }) => server);
  const failed = changes.some((change) => changeFails(options, change));
  const canBeAccepted = changes.some(
    (change) => changeFails(options, change) && isAcceptable(change) && standingOf(change) !== 'uncompared',
  );
  const text = () =>
    [
      ...changeLines(diffs),
      ...withoutSnapshot.map((server) => `${server} has no snapshot. "plugboard snapshot" writes one.`),
      tallyOf(diffs),
      ...(canBeAccepted ? ['If these changes are meant, accept them with "plugboard snapshot".'] : []),
    ].join('\n');
  return { json: { changes: changesInEnglish(diffs), withoutSnapshot }, text, failed };
}

export async function run({ workspace, operands, options, signal }: CommandContext<DiffOptions>): Promise<Outcome> {
  const diffs = await diffSnapshots({ ...workspace, signal }, operands[0]);
  if (!diffs.some(({ file }) => file))
    throw new PlugboardError('not_found', messages.noSnapshot(snapshotFileOf(diffs[0]?.server ?? 'NAME')));
  return diffOutcome(workspace.secrets.maskForTerminal(diffs), options);
}
