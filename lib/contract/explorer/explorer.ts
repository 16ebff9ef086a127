import type { Finding } from '../servers/servers';
import { isJsonObject, type JsonObject, textOr } from '../values/json';

export type ItemKind = 'tool' | 'resource' | 'template' | 'prompt';

/** Points at one thing that a server offers. */
export interface ItemRef {
  kind: ItemKind;
  server: string;
  /** What the protocol calls it by: a tool's or prompt's name, a resource's URI, a template's URI template. */
  name: string;
}

export interface PromptArgument {
  name: string;
  description?: string;
  required?: boolean;
}

/** One line of the index of everything on offer. It has no schema, so that 10,000 of them stay light. */
export interface Item extends ItemRef {
  /** A name for people. */
  title?: string;
  /** The start of the description. */
  description?: string;
  mimeType?: string;
  /** What a tool's annotations claim. */
  effect?: 'read-only' | 'destructive';
  /** A prompt's arguments, or a template's variables. */
  arguments?: PromptArgument[];
  /** The names of a tool's required arguments. */
  required?: string[];
}

export function itemId({ kind, server, name }: ItemRef): string {
  return JSON.stringify([kind, server, name]);
}

/**
 * What a person has typed as arguments. Text that parses travels as its value, so that a secret in it is masked by
 * its field's name and comes back whole, whatever characters it holds.
 */
export type ArgumentsDraft = { value: unknown } | { text: string };

export interface ItemDetails {
  /** Without a connection, nothing is known about the item. */
  connected: boolean;
  /** As the server sent it. Absent for something that the server does not list. */
  definition?: JsonObject;
  /** The arguments of a prompt, or the variables of a template. */
  arguments: PromptArgument[];
  findings: Finding[];
}

export interface Completions {
  values: string[];
  hasMore: boolean;
}

export interface Watch {
  /** Whether the server offers subscriptions. */
  possible: boolean;
  active: boolean;
  updates: number;
}

/** The name for people, from wherever the definition has it. */
export function titleOf({ title, annotations, name }: JsonObject): string | undefined {
  return textOr(title) ?? textOr(isJsonObject(annotations) && annotations.title) ?? textOr(name);
}
