import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readVariableFile } from '../config/reading/text-file';
import { mapSlots } from '../config/variables/entry-slots';
import type { ServerEntry } from '../contract/servers/config';
import { type Fingerprint, FingerprintSearch } from '../secrets/fingerprints';
import { snakeCase } from '../secrets/names-and-shapes';
import { findInSetting, replaceSpans, type Span } from '../secrets/scan';
import { digestOf, fingerprintsOf } from '../secrets/secrets';
import { replaceFound } from '../secrets/spellings';
import { defaultDataDir, maskKeyIn } from '../store/data-dir';
import type { Destination } from './recordings/writer';

export interface TapOptions {
  name?: string;
  watch?: boolean;
  /** The folder to start the server in. */
  cwd?: string;
  /** Only if it was named. */
  project?: string;
  dataDir?: string;
}

/** Every shell sets these, to folders. */
const FOLDER_VARIABLE = /^(?:OLD)?PWD$/;

function dotenvIn(folder: string): Record<string, string> {
  try {
    return readVariableFile(join(folder, '.env')) ?? {};
  } catch {
    // The server cannot have read it either.
    return {};
  }
}

/** The secrets that a local server is given: by the client, in its arguments, and in a `.env` that it may load. */
function secretsOfProcess(entry: ServerEntry): Span[] {
  const variables = [...Object.entries(process.env), ...Object.entries(dotenvIn(process.cwd()))];
  const inVariables = variables.flatMap(([name, text = '']) =>
    FOLDER_VARIABLE.test(name) ? [] : findInSetting(text, name),
  );
  return [...inVariables, ...withVariables(entry).secrets];
}

/** Takes a local server's secrets out of words that go to the client's model. */
export function concealer(entry: ServerEntry): (text: string) => string {
  const same = (value: string) => value;
  const search = new FingerprintSearch(new Map(fingerprintsOfAll(secretsOfProcess(entry), same)), same);
  return (text) =>
    replaceFound(
      text,
      (part) => search.find(part),
      ({ name }) => `\${${name}}`,
    );
}

/** The entry with a variable in place of each secret, and those secrets. */
export function withVariables(given: ServerEntry): { entry: ServerEntry; secrets: Span[] } {
  const secrets: Span[] = [];
  const entry = mapSlots(given, (text, { label }) =>
    replaceSpans(text, findInSetting(text, label), (span) => {
      const earlier = secrets.find(({ value }) => value === span.value);
      if (earlier) return `\${${earlier.name}}`;
      const stem = snakeCase(span.name)
        .toUpperCase()
        .replace(/^(?=\d|$)/, 'SECRET');
      const alike = secrets.filter(({ name }) => name.replace(/_\d+$/, '') === stem).length;
      const name = alike > 0 ? `${stem}_${alike + 1}` : stem;
      secrets.push({ ...span, name });
      return `\${${name}}`;
    }),
  );
  return { entry, secrets };
}

const dataDirOf = (options: TapOptions) => resolve(options.dataDir ?? defaultDataDir());

/** Digests as every project of this data directory makes them, so that any reader can mask what the tap saw. */
export function digester(options: TapOptions): (value: string) => string {
  const key = maskKeyIn(dataDirOf(options));
  return (value) => digestOf(key, value);
}

export function fingerprintsOfAll(secrets: Span[], idOf: (value: string) => string): [string, Fingerprint][] {
  return secrets.flatMap(({ value, name }) => fingerprintsOf(value, name, idOf));
}

/** Where a server's recording goes, and what is known of it beforehand. No secret is in it, only their fingerprints. */
export function destinationOf(options: TapOptions, given: ServerEntry, startedAt: number): Destination {
  const { name, watch, project } = options;
  const { entry, secrets } = withVariables(given);
  const folder = process.cwd();
  return {
    dataDir: dataDirOf(options),
    about: {
      source: 'tap',
      startedAt,
      name,
      entry,
      watch,
      project: project && (existsSync(project) ? realpathSync(project) : resolve(project)),
      startedIn: existsSync(join(folder, '.mcp.json')) ? folder : undefined,
    },
    fingerprints: fingerprintsOfAll(given.url === undefined ? secretsOfProcess(given) : secrets, digester(options)),
  };
}
