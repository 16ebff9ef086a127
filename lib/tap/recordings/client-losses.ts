/** What a recording's client kept from its model. No message shows that, so it comes from the client's measured profile. */
import { compareResult, type ListedServer, listedCall } from '../../agent/profiles/profiles';
import { asFinding, listedLosses } from '../../checks/doctor/clients';
import { type Fate, isLoss, type MeasuredClient } from '../../contract/clients';
import type { Finding } from '../../contract/servers/servers';
import type { JsonObject } from '../../contract/values/json';
import { shorten } from '../../contract/values/shorten';

const MOST_OF_A_KIND = 20;
const LONGEST_NAME = 200;

/** A recording shows its findings in one list, so each must name its tool. */
function withToolNamed(finding: Finding): Finding {
  if (finding.tool === undefined) return finding;
  const [tool, { en, zh }] = [shorten(finding.tool, LONGEST_NAME), finding.summary];
  return { ...finding, tool, summary: { en: `${tool} in ${en}`, zh: `${tool} · ${zh}` } };
}

function fewOfEachKind(all: Finding[]): Finding[] {
  const counts = new Map<string, number>();
  return all.filter(({ code }) => {
    const earlier = counts.get(code) ?? 0;
    counts.set(code, earlier + 1);
    return earlier < MOST_OF_A_KIND;
  });
}

export class ClientLosses {
  #ofDefinitions: Finding[] = [];
  /** One of each kind for each tool. */
  readonly #ofResults = new Map<string, Finding>();

  get findings(): Finding[] {
    return fewOfEachKind([...this.#ofDefinitions, ...this.#ofResults.values()]).map(withToolNamed);
  }

  /** Only the latest definitions count, since a save may have mended earlier ones. */
  async noteDefinitions(client: MeasuredClient, listed: ListedServer): Promise<void> {
    this.#ofDefinitions = await listedLosses(listed, client, false);
  }

  /** Gives the result's fate. */
  noteResult(
    client: MeasuredClient,
    listed: ListedServer,
    { name, arguments: args, result }: { name: string; arguments: JsonObject; result: JsonObject },
  ): Fate {
    const { fate, differences } = compareResult(client, { result }, listedCall(listed, name, args));
    for (const loss of differences.filter(isLoss))
      this.#ofResults.set(`${loss.code} ${name}`, asFinding(client, false, loss, name));
    return fate;
  }
}
