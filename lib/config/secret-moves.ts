import type { NamedEntry, SecretMove, ServerEntry } from '../contract/config';
import { mapSlots, type Slot, slotsOf } from './entry-slots';
import { literalSecrets, replaceSecrets } from './literal-secrets';
import type { ConfigSnapshot } from './project-config';
import { freeName } from './server-names';
import type { Variables } from './variable-sources';
import { isVariableName, reference, scopedName } from './variables';

const GENERIC_NAME = /^(?:(?:api|access|auth|bearer|client|secret|db|mcp)_?)?(?:key|token|secret|password)$/i;

function wantedName(server: string, slot: Slot, label: string): string {
  const isTelling = slot.field === 'env' && label === slot.label && isVariableName(label) && !GENERIC_NAME.test(label);
  if (isTelling) return label;
  return scopedName(server, /^authorization$/i.test(label) ? 'token' : label.replace(/^x-/i, ''));
}

/** Takes literal secrets out of entries, leaving `${NAME}` in their place. */
export class SecretMover {
  /** What has been taken out so far. */
  readonly values: Variables = new Map();
  readonly #snapshot: ConfigSnapshot;
  readonly #inUse: Set<string>;

  constructor(snapshot: ConfigSnapshot) {
    this.#snapshot = snapshot;
    this.#inUse = new Set(
      snapshot.servers.flatMap(({ expansion }) => expansion?.variables.map(({ name }) => name) ?? []),
    );
  }

  /** Secrets that `earlier` already had stay where they are: other clients may depend on that. */
  move({ name: server, entry }: NamedEntry, earlier: ServerEntry = {}): { entry: ServerEntry; moves: SecretMove[] } {
    const kept = new Set(
      slotsOf(earlier).flatMap(({ text, label }) => literalSecrets(text, label).map(({ value }) => value)),
    );
    const variables = new Set<string>();
    const moved = mapSlots(entry, (text, slot) =>
      replaceSecrets(text, slot.label, ({ value, label }) => {
        if (kept.has(value)) return value;
        const name = freeName(
          wantedName(server, slot, label),
          (candidate) => this.#meansSomethingElse(candidate, value),
          '_',
        );
        this.values.set(name, value);
        variables.add(name);
        return reference(name);
      }),
    );
    const shellLine = (name: string) => (process.platform === 'win32' ? `setx ${name} "…"` : `export ${name}='…'`);
    return { entry: moved, moves: [...variables].map((variable) => ({ variable, shellLine: shellLine(variable) })) };
  }

  /** Reusing a name must neither change another server's key nor hand it this one. */
  #meansSomethingElse(name: string, value: string): boolean {
    const { sources } = this.#snapshot;
    const present = [this.values.get(name), sources.stored.get(name), sources.find(name)?.value].filter(Boolean);
    return present.length > 0 ? present.some((other) => other !== value) : this.#inUse.has(name);
  }
}
