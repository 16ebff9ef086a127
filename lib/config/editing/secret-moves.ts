import type { NamedEntry, SecretMove, ServerEntry } from '../../contract/servers/config';
import { isAuthorization } from '../../contract/servers/http';
import { replaceSpans } from '../../secrets/scan';
import type { ConfigSnapshot } from '../project-config';
import { freeName } from '../transfer/server-names';
import type { ConfigSecrets } from '../variables/config-secrets';
import { mapSlots, type Slot } from '../variables/entry-slots';
import { isVariableName, reference, scopedName } from '../variables/references';
import type { Variables } from '../variables/sources';

const GENERIC_NAME = /^(?:(?:api|access|auth|bearer|client|secret|db|mcp)_?)?(?:key|token|secret|password)$/i;

function wantedName(server: string, slot: Slot, label: string): string {
  const isTelling = slot.field === 'env' && label === slot.label && isVariableName(label) && !GENERIC_NAME.test(label);
  if (isTelling) return label;
  return scopedName(server, isAuthorization(label) ? 'token' : label.replace(/^x-/i, ''));
}

function secretMove(variable: string): SecretMove {
  return { variable, shellLine: process.platform === 'win32' ? `setx ${variable} "…"` : `export ${variable}='…'` };
}

/** Takes literal secrets out of entries, leaving `${NAME}` in their place. */
export class SecretMover {
  /** What has been taken out so far. */
  readonly values: Variables = new Map();
  readonly #snapshot: ConfigSnapshot;
  readonly #secrets: ConfigSecrets;
  readonly #inUse: Set<string>;

  constructor(snapshot: ConfigSnapshot, secrets: ConfigSecrets) {
    this.#secrets = secrets;
    this.#snapshot = snapshot;
    this.#inUse = new Set(
      snapshot.servers.flatMap(({ expansion }) => expansion?.variables.map(({ name }) => name) ?? []),
    );
  }

  /** Secrets that `earlier` already had stay where they are: other clients may depend on that. */
  move({ name: server, entry }: NamedEntry, earlier: ServerEntry = {}): { entry: ServerEntry; moves: SecretMove[] } {
    const kept = new Set(
      this.#secrets
        .withMarks(new Map())
        .inEntry(earlier)
        .map(({ value }) => value),
    );
    const variables = new Set<string>();
    const moved = mapSlots(entry, (text, slot) =>
      replaceSpans(text, this.#secrets.find(text, slot.label), ({ start, value, name: label }) => {
        // Claude Code cannot read a variable inside another's default.
        if (kept.has(value) || text.endsWith(':-', start)) return value;
        const name = this.keep(wantedName(server, slot, label), value);
        variables.add(name);
        return reference(name);
      }),
    );
    return { entry: moved, moves: [...variables].map(secretMove) };
  }

  /** Gives the name under which this value is to be stored. */
  keep(wanted: string, value: string): string {
    const name = freeName(wanted, (candidate) => this.#meansSomethingElse(candidate, value), '_');
    this.values.set(name, value);
    return name;
  }

  /** Reusing a name must neither change another server's key nor hand it this one. */
  #meansSomethingElse(name: string, value: string): boolean {
    const { sources } = this.#snapshot;
    const present = [this.values.get(name), sources.stored.get(name), sources.find(name)?.value].filter(Boolean);
    return present.length > 0 ? present.some((other) => other !== value) : this.#inUse.has(name);
  }
}
