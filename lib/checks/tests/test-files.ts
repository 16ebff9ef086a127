import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { digest } from '../../config/launch/digest';
import { isFolder, realPathOf } from '../../config/paths';
import { assertWithinLimit, notWritten, readConfigText } from '../../config/reading/text-file';
import { freeName } from '../../config/transfer/server-names';
import { PlugboardError } from '../../contract/errors';
import { TESTS_FOLDER } from '../../contract/saved-tests';
import type { JsonObject } from '../../contract/values/json';
import { writeInSlices } from '../../mcp/json-in-slices';
import { messages } from './messages';
import { variablesIn } from './references';

const YAML_FILE = /\.ya?ml$/i;
const RESULTS_ENDING = '.results.json';
export const MOST_JSON_MEGABYTES = 100;

/** The tests in a folder and below it, by their paths from there, with forward slashes. */
export function testsIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => YAML_FILE.test(name))
    .map((name) => name.replaceAll(sep, '/'))
    .sort();
}

export function readTestText(file: string): string {
  const text = readConfigText(file);
  if (text === undefined) throw new PlugboardError('not_found', messages.noFile(file));
  return text;
}

function refuseFolder(file: string): void {
  if (isFolder(file)) throw new PlugboardError('bad_request', messages.isFolder(file));
}

export function writeTestText(file: string, text: string): void {
  refuseFolder(file);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, text);
  } catch (cause) {
    throw notWritten(file, cause);
  }
}

/** A snapshot, or a test's stored results. `check` may throw just before the file is replaced, and so keep it. */
export async function writeLargeJson(file: string, value: object, depth: number, check?: () => void): Promise<void> {
  refuseFolder(file);
  await writeInSlices(file, value, depth, {
    check(bytes) {
      assertWithinLimit(bytes, MOST_JSON_MEGABYTES);
      check?.();
    },
  }).catch((cause) => Promise.reject(notWritten(file, cause)));
}

/** Where a test keeps the results that are too large to read in its own file. */
export function resultsFileOf(test: string): string {
  return `${test.replace(YAML_FILE, '')}${RESULTS_ENDING}`;
}

export function readResultsText(test: string): string | undefined {
  return readConfigText(resultsFileOf(test), MOST_JSON_MEGABYTES);
}

export async function writeResults(test: string, results: JsonObject, check: () => void): Promise<void> {
  // A link would lead the write to whichever file it names.
  if (lstatSync(resultsFileOf(test), { throwIfNoEntry: false })?.isSymbolicLink()) {
    check();
    rmSync(resultsFileOf(test));
    return writeLargeJson(resultsFileOf(test), results, 1);
  }
  await writeLargeJson(resultsFileOf(test), results, 1, check);
}

/** Changes when the test or its stored results do. */
export function revisionOf(test: string, text = readTestText(test)): string {
  const results = statSync(resultsFileOf(test), { throwIfNoEntry: false });
  return digest(`${text} ${results?.mtimeMs} ${results?.size}`);
}

/** Changes when a file is written, and is far quicker to get than its text. */
export function fileStamp(path: string): string {
  const { mtimeMs, ctimeMs, size } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return `${path} ${mtimeMs} ${ctimeMs} ${size}`;
}

/** Saving never replaces a test, which may have been edited by hand. An empty file, as `mktemp` makes, is none. */
export function assertFree(path: string, files = [path, resultsFileOf(path)]): void {
  refuseFolder(path);
  const taken = files.find((file) => statSync(file, { throwIfNoEntry: false })?.size);
  if (taken) throw new PlugboardError('conflict', messages.exists(taken));
}

/** The page reaches only YAML files in the project's tests folder, whatever links the project holds. */
export function pathInProject(projectDir: string, name: string): string {
  const folder = join(projectDir, TESTS_FOLDER);
  const path = realPathOf(resolve(folder, name));
  if (path.startsWith(folder + sep) && YAML_FILE.test(path)) return path;
  throw new PlugboardError('bad_request', messages.outsideFolder(TESTS_FOLDER));
}

/** A name for a new test that no file has yet. */
export function newTestName(projectDir: string, title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['test'];
  // Windows has no files with names like these.
  const stem = [...words.join('-')]
    .slice(0, 48)
    .join('')
    .replace(/-$/, '')
    .replace(/^(?:con|prn|aux|nul|com\d|lpt\d)$/, '$&-test');
  const isTaken = (name: string) =>
    ['.yaml', '.yml', RESULTS_ENDING].some((ending) => existsSync(join(projectDir, TESTS_FOLDER, name + ending)));
  return `${freeName(stem, isTaken)}.yaml`;
}

/** The variables that each of a project's saved tests refers to. It goes by the text, so a test with a typo counts too. */
export function variablesOfTests(projectDir: string): Map<string, string[]> {
  const folder = join(projectDir, TESTS_FOLDER);
  const variables = new Map<string, string[]>();
  for (const file of testsIn(folder)) {
    try {
      variables.set(file, variablesIn(readTestText(join(folder, file))));
    } catch {
      // The list of tests reports a file that cannot be read.
    }
  }
  return variables;
}
