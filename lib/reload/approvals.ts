import { type Preferences, toolId } from '../agent/preferences';
import { fingerprintOf } from '../config/digest';
import type { Hub } from '../mcp/hub';
import type { Collection } from '../store/documents';

/** Ties each "always allow" to the definition that the tool had when the person gave it. */
export class ApprovedDefinitions {
  readonly #approved: Collection<string>;
  readonly #preferences: Preferences;
  readonly #lapsed = new Set<string>();

  constructor(approved: Collection<string>, preferences: Preferences) {
    this.#approved = approved;
    this.#preferences = preferences;
  }

  hasLapsed(server: string, tool: string): boolean {
    return this.#lapsed.has(toolId(server, tool));
  }

  /** Takes back the approval of each tool that has changed, unless the person is the one changing it. */
  review(hub: Hub, isWatched: (server: string) => boolean): void {
    const allowed = this.#preferences.alwaysAllowed();
    for (const [id] of this.#approved.entries()) if (!allowed.has(id)) this.#approved.delete(id);
    for (const [id, { server, tool }] of allowed) {
      const definition = hub.find(server)?.catalogue.tools.find(({ name }) => name === tool);
      const [approved, present] = [this.#approved.get(id), definition && fingerprintOf(definition)];
      if (!present || approved === present) continue;
      if (approved === undefined || isWatched(server)) {
        this.#approved.set(id, present);
        this.#lapsed.delete(id);
      } else {
        this.#lapsed.add(id);
        // That announces a change, which leads here again for the rest.
        this.#preferences.setAlwaysAllowed({ server, tool }, false);
        return;
      }
    }
  }
}
