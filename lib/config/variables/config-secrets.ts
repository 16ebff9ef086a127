import type { ServerEntry, ServerPreview, SettingValue, VariableUse } from '../../contract/servers/config';
import { isJsonObject, type Json, mapValues } from '../../contract/values/json';
import { holdsNoSecret, isDescribingName, isOrdinary } from '../../secrets/names-and-shapes';
import { findInSetting, inOrder, mapStrings, type Span } from '../../secrets/scan';
import { MASK, type Marks, type Secrets, valueOfSetting } from '../../secrets/secrets';
import { replaceFound } from '../../secrets/spellings';
import type { ProjectServer } from '../project-servers';
import { flagBefore, isPlaceholder, slotsOf } from './entry-slots';
import type { Expansion } from './expand-entry';
import type { VariableSources } from './sources';

const MOST_REMEMBERED = 50_000;

/** A key has no spaces or shell syntax in it. Text that has could be a script, passed off as a secret. */
const isKeyShaped = (value: string) => !/[\s;|&`()<>]/.test(value);

/** An entry as it is written, which may have any shape, with each text changed. `label` is its name, or the flag before it. */
function mapTexts<Value>(value: Value, change: (text: string, label?: string) => string, label?: string): Value {
  if (typeof value === 'string') return change(value, label) as Value;
  if (Array.isArray(value))
    return value.map((item, index) => mapTexts(item, change, flagBefore(value, index))) as Value;
  if (!isJsonObject(value)) return value;
  return mapValues(value, (item, name) => mapTexts(item, change, name)) as Value;
}

/** The secrets in a project's config and variables: which they are, how they are shown, and their way back into the file. */
export class ConfigSecrets {
  readonly #secrets: Secrets;
  readonly #marks?: Marks;
  /** What the masks in entries that were shown stand for. A pasted entry's secrets are known nowhere else. */
  readonly #shown: Map<string, string>;

  constructor(secrets: Secrets, marks?: Marks, shown = new Map<string, string>()) {
    this.#secrets = secrets;
    this.#marks = marks;
    this.#shown = shown;
  }

  /** The same, as it would be once the person's unsaved word on some values is kept. */
  withMarks(marks: Marks): ConfigSecrets {
    return new ConfigSecrets(this.#secrets, marks, this.#shown);
  }

  find(text: string, label?: string): Span[] {
    return this.#secrets.inSetting(text, label, this.#marks).filter(({ value }) => !isPlaceholder(value));
  }

  inEntry(entry: ServerEntry | Json): Span[] {
    const spans: Span[] = [];
    mapTexts(entry, (text, label) => {
      spans.push(...this.find(text, label));
      return text;
    });
    return spans;
  }

  /** What was typed into Plugboard for safe keeping is a secret unless it plainly is something else. */
  inVariable({ name, source, value = '' }: VariableUse): Span[] {
    const found = this.find(value, name);
    const isPlain = isOrdinary(value) || holdsNoSecret(value) || isDescribingName(name) || /\s|:\/\//.test(value);
    if (found.length > 0 || source !== 'stored' || isPlain || this.#secrets.markOf(value) === false) return found;
    return [{ start: 0, value, name }];
  }

  /** Has the secrets of these variables and servers masked from now on, wherever they turn up. */
  learn({ stored, dotenv }: VariableSources, servers: Pick<ProjectServer, 'name' | 'raw' | 'expansion' | 'trusted'>[]) {
    const untrusted = JSON.stringify(servers.flatMap(({ trusted, raw }) => (trusted ? [] : [raw])));
    const learn = ({ value, name }: Span, lasting = true) => {
      // A config must not hide its own command from the trust prompt, and a server's name is no secret.
      const couldHideCommand = !isKeyShaped(value) && untrusted.includes(JSON.stringify(value).slice(1, -1));
      if (!couldHideCommand && !servers.some((server) => server.name.includes(value))) {
        this.#secrets.learn(value, name, lasting);
      }
    };
    const learnVariable = (use: VariableUse, lasting = true) => {
      for (const span of this.inVariable(use))
        learn(span.value === use.value ? { ...span, name: use.name } : span, lasting);
    };
    for (const [name, value] of stored) learnVariable({ name, value, source: 'stored' });
    for (const [name, value] of dotenv) learnVariable({ name, value, source: 'dotenv' });
    for (const { raw, expansion, trusted } of servers) {
      for (const use of expansion?.variables ?? []) learnVariable(use, trusted);
      for (const span of [raw, expansion?.entry ?? null].flatMap((entry) => this.inEntry(entry))) learn(span, trusted);
    }
  }

  /** Masks secrets by their place, which also covers those that are too ordinary to be searched for everywhere. */
  maskText(text: string, label?: string): string {
    return replaceFound(text, (part) => this.find(part, label), this.#show);
  }

  maskEntry<Entry>(entry: Entry): Entry {
    return mapTexts(entry, (text, label) => this.maskText(text, label));
  }

  /** A value that is on its way from a form into the stored variables. */
  maskValue(value: string): string {
    return this.#show({ value });
  }

  /** A variable is a secret by its own name, or by the place that it fills. */
  maskVariables({ entry, variables }: Expansion): VariableUse[] {
    const placed = new Set(this.inEntry(entry).map(({ value }) => value));
    return variables.map((use) => {
      const { name, source, value } = use;
      if (!value) return use;
      const find = (text: string) =>
        placed.has(text) && isKeyShaped(text)
          ? [{ start: 0, value, name }]
          : this.inVariable({ name, source, value: text });
      return { name, source, value: replaceFound(value, find, (span) => this.#secrets.maskOf(span.value)) };
    });
  }

  /** An entry for the person to judge. What could be a script stays readable wherever it could run. */
  preview(name: string, entry: ServerEntry, expansion: Expansion): ServerPreview {
    const findKeys = (text: string, label?: string) => this.find(text, label).filter(({ value }) => isKeyShaped(value));
    const { command, args } = entry;
    const { url } = expansion.entry;
    return {
      name,
      entry: {
        ...this.maskEntry(entry),
        ...mapTexts({ ...(command !== undefined && { command }), ...(args && { args }) }, (text, label) =>
          replaceFound(text, (part) => findKeys(part, label), this.#show),
        ),
      },
      host: url !== undefined && URL.canParse(url) ? new URL(url).host : undefined,
      variables: this.maskVariables(expansion),
      fingerprint: expansion.fingerprint,
    };
  }

  /** The values written in an entry, for the person to say which of them are secret. */
  values(entry: ServerEntry): SettingValue[] {
    const values = slotsOf(entry).flatMap(({ text, label, field }) => {
      const secret = this.find(text, label);
      const whole = valueOfSetting(text, label ?? field);
      const canBeSecret = ['args', 'env', 'headers', 'url'].includes(field) && !/^$|^-|\$\{/.test(whole.value);
      const parts = inOrder([...secret, ...findInSetting(text, label)]).filter(({ value }) => !isPlaceholder(value));
      return (parts.length > 0 || !canBeSecret ? parts : [whole]).map(({ value, name }): SettingValue => {
        const isSecret = secret.some((span) => span.value === value);
        const place = label ?? (name === 'key' ? field : name);
        return { id: this.#secrets.idOf(value), place, shown: isSecret ? this.#show({ value }) : value, isSecret };
      });
    });
    return [...new Map(values.map((value) => [value.id, value])).values()];
  }

  /** What was shown with masks, with their secrets back for the file. Throws if a mask stands for nothing that was shown. */
  restore<Value>(value: Value): Value {
    const restored = mapStrings(value, (text) => text.replace(MASK, (mask) => this.#shown.get(mask) ?? mask));
    this.#secrets.refuseMasks(restored);
    return restored;
  }

  #show = ({ value }: { value: string }): string => {
    const mask = this.#secrets.maskOf(value);
    if (this.#shown.size < MOST_REMEMBERED) this.#shown.set(mask, value);
    return mask;
  };
}
