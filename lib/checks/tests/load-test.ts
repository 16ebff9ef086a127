// Apart from test-files.ts, which the app uses at its start: parsing a test loads YAML and the MCP SDK.
import { basename } from 'node:path';
import type { Document } from 'yaml';
import { PlugboardError } from '../../contract/errors';
import { describeSyntaxProblem, findSyntaxProblem } from '../../contract/schema/json-syntax';
import { type JsonObject, objectOr, withinDepth } from '../../contract/values/json';
import { childOf } from '../../contract/values/path';
import { parseInSlices } from '../../mcp/json-in-slices';
import { pace } from '../../mcp/waiting';
import { messages } from './messages';
import { readResultsText, readTestText, resultsFileOf, revisionOf } from './test-files';
import { parseTest, type SavedTest, STORED_AS } from './test-format';

/** A test as it was read, with its stored values filled in. */
export interface LoadedTest {
  path: string;
  text: string;
  revision: string;
  test: SavedTest;
  document: Document;
  results: JsonObject;
}

async function readResults(path: string): Promise<JsonObject> {
  const text = readResultsText(path)?.replace(/^\uFEFF/, '') ?? '{}';
  const results = await parseInSlices(text, 1).catch(() => undefined);
  const problem = results === undefined && findSyntaxProblem(text);
  if (!problem) return objectOr(withinDepth(results));
  const cause = describeSyntaxProblem(problem);
  throw new PlugboardError('bad_request', messages.brokenResults(basename(resultsFileOf(path)), cause));
}

export async function loadTest(path: string): Promise<LoadedTest> {
  const text = readTestText(path);
  const revision = revisionOf(path, text);
  const { test, document } = await parseTest(text);
  await pace();
  const stored = test.steps.flatMap(({ expect }) =>
    (['equals', 'text'] as const).flatMap((field) => {
      const name = expect?.[STORED_AS[field]];
      return expect && name !== undefined ? { expect, field, name } : [];
    }),
  );
  const results = stored.length > 0 ? await readResults(path) : {};
  for (const { expect, field, name } of stored) {
    expect[field] = childOf(results, name);
    if (expect[field] === undefined)
      throw new PlugboardError('not_found', messages.noStoredResult(name, basename(resultsFileOf(path))));
  }
  return { path, text, revision, test, document, results };
}
