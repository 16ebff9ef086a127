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
  /** A prompt's arguments. */
  arguments?: PromptArgument[];
}

export function itemId({ kind, server, name }: ItemRef): string {
  return JSON.stringify([kind, server, name]);
}
