import { messages } from '../../checks/tests/messages';
import type { RecordedCall, Recording as TestSource } from '../../checks/tests/record';
import { MOST_STEPS } from '../../checks/tests/test-format';
import { ASKED_CAPABILITIES } from '../../contract/clients';
import { PlugboardError } from '../../contract/errors';
import type { Recording, WholeCall } from './recording';

/**
 * These calls of a recording, or all, as `recordTest` takes them. Those whose result cannot be expected again are
 * `leftOut`.
 */
export async function testSourceOf(
  recording: Recording,
  callIds?: string[],
): Promise<{ source: TestSource; leftOut: WholeCall[] }> {
  const { server: name, configuredAs: server = name, client, callCount, declared } = recording.details();
  if ((callIds?.length ?? callCount) > MOST_STEPS)
    throw new PlugboardError('too_large', messages.tooManyCalls(MOST_STEPS));
  const calls: RecordedCall[] = [];
  const leftOut: WholeCall[] = [];
  for (const call of await recording.wholeCalls(callIds)) {
    const { kind, result, answers } = call;
    if (result && call.isRepeatable)
      calls.push({ server, kind, name: call.name, arguments: call.arguments, result, answers, at: call.startedAt });
    else leftOut.push(call);
  }
  const { capabilities } = declared.client;
  return {
    source: {
      name: client ? `${server} from ${client}` : server,
      calls,
      takenOut: recording.takenOut,
      isFromOtherClient: true,
      tools: recording.listed.tools,
      without: capabilities && ASKED_CAPABILITIES.filter((each) => !capabilities[each]),
    },
    leftOut,
  };
}
