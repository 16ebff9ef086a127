import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { isFileToRead, readConfigText, textPieces } from '../../config/reading/text-file';
import { errorInfo, PlugboardError } from '../../contract/errors';
import { TESTS_FOLDER } from '../../contract/saved-tests';
import { describeSyntaxProblem, findSyntaxProblem } from '../../contract/schema/json-syntax';
import type { Text } from '../../contract/text';
import { type JsonObject, mapValues, objectOr, sortedKeys, withinDepth } from '../../contract/values/json';
import { parsePieces } from '../../mcp/json-in-slices';
import { pace } from '../../mcp/waiting';
import { issueText } from '../schema-issues';
import { messages as testMessages } from '../tests/messages';
import { MOST_JSON_MEGABYTES, writeLargeJson } from '../tests/test-files';
import { IDENTITIES, mapLists, type Snapshot } from './changes';
import { messages } from './messages';

const FORMAT = 1;
const ENDING = '.snapshot.json';
/** These come first in an item, so that a reviewer sees what it is before its schema. */
const LEADING = ['uri', 'uriTemplate', 'name', 'title', 'description'];

const listOf = (identity: string) => z.array(z.looseObject({ [identity]: z.string() }));
const snapshotFile = z.object({
  snapshot: z.literal(FORMAT),
  capabilities: z.looseObject({}),
  ...mapValues(IDENTITIES, listOf),
});

/** From the project's root. What a file's name cannot hold on some system is escaped, as in a URL. */
export function snapshotFileOf(server: string): string {
  const escaped = (sign: string) => `%${sign.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return `${TESTS_FOLDER}/${server.normalize().replace(/[\p{Cc}<>:"/\\|?*%]/gu, escaped)}${ENDING}`;
}

/** Each snapshot in the project, with the server that it is named after. */
export function snapshotsIn(projectDir: string): { server: string; file: string }[] {
  const folder = join(projectDir, TESTS_FOLDER);
  const unescaped = (_: string, code: string) => String.fromCharCode(Number.parseInt(code, 16));
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(ENDING) && !name.startsWith('._'))
    .sort()
    .map((name) => ({
      server: name.slice(0, -ENDING.length).replace(/%([\dA-F]{2})/g, unescaped),
      file: `${TESTS_FOLDER}/${name.normalize()}`,
    }));
}

async function parseSnapshot(path: string): Promise<Snapshot> {
  const refuse = (cause: Text) => new PlugboardError('bad_request', cause);
  const value = withinDepth(await parsePieces(textPieces(path), 2).catch(() => undefined));
  await pace();
  // Only the whole text gives a fault its true position.
  const syntax =
    value === undefined && findSyntaxProblem((readConfigText(path, MOST_JSON_MEGABYTES) ?? '').replace(/^\uFEFF/, ''));
  if (syntax) throw refuse(describeSyntaxProblem(syntax));
  if (Number(objectOr(value).snapshot) > FORMAT) throw refuse(messages.newerFormat);
  const [issue] = snapshotFile.safeParse(value).error?.issues ?? [];
  if (issue) throw refuse(testMessages.atField(issue.path.join('.') || '$', issueText(issue)));
  return value as unknown as Snapshot;
}

/** Undefined if the server has none. */
export async function readSnapshot(projectDir: string, server: string): Promise<Snapshot | undefined> {
  const file = snapshotFileOf(server);
  try {
    const path = join(projectDir, file);
    return isFileToRead(path, MOST_JSON_MEGABYTES) ? await parseSnapshot(path) : undefined;
  } catch (cause) {
    throw new PlugboardError('bad_request', messages.unreadable(file, errorInfo(cause).text), { cause });
  }
}

/** The same server always gives the same text, in whatever order it lists things. */
async function inFileOrder(snapshot: Snapshot): Promise<object> {
  const ordered = (item: JsonObject): JsonObject => ({
    ...Object.fromEntries(LEADING.map((name) => [name, undefined as never])),
    ...objectOr(sortedKeys(item)),
  });
  const lists = await mapLists(snapshot, ordered);
  for (const [list, identity] of Object.entries(IDENTITIES))
    lists[list as keyof typeof IDENTITIES].sort((a, b) => (String(a[identity]) < String(b[identity]) ? -1 : 1));
  const head = {
    snapshot: FORMAT,
    capabilities: sortedKeys(snapshot.capabilities),
    instructions: snapshot.instructions,
  };
  return { ...head, ...lists };
}

export async function writeSnapshot(projectDir: string, server: string, snapshot: Snapshot): Promise<string> {
  const content = await inFileOrder(snapshot);
  const file = snapshotFileOf(server);
  const path = join(projectDir, file);
  // A cloned project may hold a link to any file.
  if (existsSync(path) && !realpathSync(path).endsWith(ENDING))
    throw new PlugboardError('bad_request', messages.linksElsewhere(file));
  await writeLargeJson(path, content, 2);
  return file;
}
