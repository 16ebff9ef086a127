/** What a recording's client kept from its model. No message shows that, so it comes from the client's measured profile. */
import type { CallFacts } from '../../agent/profiles/profile';
import { compareResult, type ListedServer, type ServerAnswer } from '../../agent/profiles/profiles';
import { asFinding, listedLosses, lostFirst, type ToolLoss } from '../../checks/doctor/clients';
import { type Fate, isLoss, type MeasuredClient } from '../../contract/clients';
import type { Finding } from '../../contract/servers/servers';
import { shorten } from '../../contract/values/shorten';

const MOST_OF_A_KIND = 20;
const LONGEST_NAME = 200;

/** A recording shows its findings in one list, so each must name its tool. */
function withToolNamed(finding: Finding): Finding {
  if (finding.tool === undefined) return finding;
  const [tool, { en, zh }] = [shorten(finding.tool, LONGEST_NAME), finding.summary];
  return { ...finding, tool, summary: { en: `${tool} in ${en}`, zh: `${tool} · ${zh}` } };
}

function fewOfEachKind(all: ToolLoss[]): ToolLoss[] {
  const counts = new Map<string, number>();
  return all.filter(({ difference: { code } }) => {
    const earlier = counts.get(code) ?? 0;
    counts.set(code, earlier + 1);
    return earlier < MOST_OF_A_KIND;
  });
}

export class ClientLosses {
  /** What `#ofDefinitions` was worked out from. */
  #judged?: ListedServer & { client: MeasuredClient };
  #ofDefinitions: ToolLoss[] = [];
  /** One of each kind for each tool. */
  readonly #ofResults = new Map<string, ToolLoss>();

  /** What is lost is an error, since this client is in use, and what is changed is a warning. */
  get findings(): Finding[] {
    if (!this.#judged) return [];
    const { client } = this.#judged;
    const losses = fewOfEachKind([...this.#ofDefinitions, ...this.#ofResults.values()].sort(lostFirst));
    return losses.map(({ tool, difference }) =>
      withToolNamed(asFinding(client, difference.fate === 'lost', difference, tool)),
    );
  }

  /** Only the latest definitions count, since a save may have mended earlier ones. */
  async noteDefinitions(client: MeasuredClient, listed: ListedServer): Promise<void> {
    const judged = { ...listed, client };
    if (Object.entries(judged).every(([name, value]) => Object(this.#judged)[name] === value)) return;
    this.#ofDefinitions = fewOfEachKind(await listedLosses(listed, client));
    this.#judged = judged;
  }

  /** Gives the answer's fate. */
  noteAnswer(client: MeasuredClient, answer: ServerAnswer, call: CallFacts): Fate {
    const { fate, differences } = compareResult(client, answer, call);
    const tool = call.tool.name;
    for (const difference of differences.filter(isLoss))
      this.#ofResults.set(`${difference.code} ${tool}`, { tool, difference });
    return fate;
  }
}
