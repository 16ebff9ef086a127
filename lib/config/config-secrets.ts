import type { ServerEntry, ServerPreview, VariableUse } from '../contract/config';
import { isJsonObject, type Json } from '../contract/json';
import { onFirstUse } from '../contract/on-first-use';
import { mapSlots, slotsOf } from './entry-slots';
import type { Expansion } from './expand-entry';
import { literalSecrets, replaceSecrets } from './literal-secrets';
import type { Masker } from './masker';

const PLAIN_WORD = /^[a-z_-]{1,20}$/;

/** A key has no spaces or shell syntax in it. Text that has could be a script, passed off as a secret. */
function isKeyShaped(value: string): boolean {
  return !/[\s;|&`()<>]/.test(value);
}

export function valuesOfSecrets(text: string, label?: string): string[] {
  return literalSecrets(text, label).map(({ value }) => value);
}

/** Every secret that starting this entry would involve. */
export function secretsOf({ entry, variables }: Expansion): string[] {
  return [
    ...slotsOf(entry).flatMap(({ text, label }) => valuesOfSecrets(text, label)),
    ...variables.flatMap(({ name, value }) => valuesOfSecrets(value ?? '', name)),
  ];
}

/** Whether the config itself says a password aloud, as a user's or a server's name. Masking that would give it away. */
export function openWords(servers: { name: string; entry?: ServerEntry }[]): (secret: string) => boolean {
  const slots = onFirstUse(() =>
    servers
      .flatMap(({ entry = {} }) => slotsOf(entry).map(({ text, label }) => replaceSecrets(text, label, () => ' ')))
      .join(' '),
  );
  return (secret) =>
    servers.some(({ name }) => name.includes(secret)) || (PLAIN_WORD.test(secret) && slots().includes(secret));
}

/**
 * Has these secrets masked wherever they turn up. What comes from a source that is not `trusted` is held to the
 * shape of a key, or a config could hide its own command from the trust prompt by calling it a secret.
 */
export function registerSecrets(
  masker: Masker,
  secrets: string[],
  isOpen: (secret: string) => boolean,
  trusted: boolean,
): void {
  for (const secret of secrets) if (!isOpen(secret) && (trusted || isKeyShaped(secret))) masker.add(secret);
}

/** Masks secrets by their place, which also covers those that are too short to be searched for everywhere. */
export function maskSecrets(masker: Masker, text: string, label?: string): string {
  return replaceSecrets(text, label, ({ value }) => masker.maskFor(value));
}

export function maskEntry(masker: Masker, entry: ServerEntry): ServerEntry {
  return mapSlots(entry, (text, { label }) => maskSecrets(masker, text, label));
}

/** The same for an entry that is not valid, and so may have any shape. */
export function maskInvalidEntry(masker: Masker, value: Json, label?: string): Json {
  if (typeof value === 'string') return maskSecrets(masker, value, label);
  if (Array.isArray(value)) {
    const flagBefore = (index: number) =>
      [value[index - 1]].find((item): item is string => typeof item === 'string' && item.startsWith('-'));
    return value.map((item, index) => maskInvalidEntry(masker, item, flagBefore(index)));
  }
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, maskInvalidEntry(masker, item, name)]));
}

/** A variable is a secret by its own name, or by the place that it fills. */
export function maskVariables(masker: Masker, expansion: Expansion): VariableUse[] {
  const secrets = new Set(secretsOf(expansion).filter(isKeyShaped));
  return expansion.variables.map(({ name, source, value }) => ({
    name,
    source,
    value:
      value && (source === 'stored' || secrets.has(value) ? masker.maskFor(value) : maskSecrets(masker, value, name)),
  }));
}

/** An entry for the person to judge. What could be a script stays readable wherever it could run. */
export function previewOf(masker: Masker, name: string, entry: ServerEntry, expansion: Expansion): ServerPreview {
  const maskKeys = (text: string, label?: string) =>
    replaceSecrets(text, label, ({ value }) => (isKeyShaped(value) ? masker.maskFor(value) : value));
  const { url } = expansion.entry;
  return {
    name,
    entry: mapSlots(entry, (text, { field, label }) =>
      field === 'args' || field === 'command' ? maskKeys(text, label) : maskSecrets(masker, text, label),
    ),
    host: url !== undefined && URL.canParse(url) ? new URL(url).host : undefined,
    variables: maskVariables(masker, expansion),
    fingerprint: expansion.fingerprint,
  };
}
