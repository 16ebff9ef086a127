import type { Tool } from '@modelcontextprotocol/client';
import { objectOr } from '../contract/values/json';

const DESTROYS = /^(?:delete|drop|remove|destroy|purge|erase|wipe|truncate|kill|terminate|uninstall|revoke|overwrite)$/;
const CREATES = /^(?:create|add|insert|new)$/;
const EDITS = /^(?:update|edit|patch|replace|append|set|write|save|move|rename|send)$/;
/** A name such as `preview_delete` or `can_remove` only talks about the deed. */
const READS =
  /^(?:get|list|read|find|search|show|describe|check|can|is|has|preview|plan|explain|validate|simulate|dry|status|count|analy[sz]e|suggest|estimate)$/;

const PREPOSITION = /^(?:to|for|from|in|into|on|at|with|by|under)$/;

const wordsOf = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);

function nameSays(verbs: RegExp, { name }: Tool): boolean {
  const words = wordsOf(name);
  return words.some((word) => verbs.test(word)) && !words.some((word) => READS.test(word));
}

/** After another word, as in `assign_new_job`, "new" describes something that is already there. */
export function nameSaysCreates(tool: Tool): boolean {
  const words = wordsOf(tool.name).filter(Boolean);
  const isVerb = (word: string, place: number) => word !== 'new' || place === 0;
  return nameSays(CREATES, tool) && words.some((word, place) => CREATES.test(word) && isVerb(word, place));
}

/** What a tool makes, going by its name: `loan` for `create_book_loan`, `loan_create` and `add_loan_to_member`. */
export function thingCreatedBy({ name }: Tool): string | undefined {
  const words = wordsOf(name).filter(Boolean);
  const end = words.findIndex((word) => PREPOSITION.test(word));
  return words.slice(0, end < 0 ? undefined : end).findLast((word) => !CREATES.test(word));
}

export const nameSaysDestroys = (tool: Tool) => nameSays(DESTROYS, tool);

export const isMarkedReadOnly = (tool: Tool) => objectOr(tool.annotations).readOnlyHint === true;

/** Whether its author or its name says so. Some SDKs mark every tool as destructive, so that hint alone proves nothing. */
export function changesThings(tool: Tool): boolean {
  if (isMarkedReadOnly(tool)) return false;
  return (
    objectOr(tool.annotations).destructiveHint === false ||
    [CREATES, DESTROYS, EDITS].some((verbs) => nameSays(verbs, tool))
  );
}

/** Whether any hint or its name says so. Many a server that rewrites files gives no hints at all. */
export function showsSignOfChange(tool: Tool): boolean {
  const { readOnlyHint, destructiveHint } = objectOr(tool.annotations);
  return typeof readOnlyHint === 'boolean' ? !readOnlyHint : destructiveHint === true || changesThings(tool);
}

/** Unless its author says that it only reads, or says nothing and its name begins as `list_rooms` does. */
export function mayChangeThings(name: string, listed: Tool | undefined): boolean {
  const { readOnlyHint } = objectOr(listed?.annotations);
  if (typeof readOnlyHint === 'boolean') return !readOnlyHint;
  const words = wordsOf(name);
  // `check_out` and `plan_trip` do more than their first word says.
  return (
    !/^(?:get|list|read|find|search|show|describe)$/.test(words[0] ?? '') || words.some((word) => CREATES.test(word))
  );
}

/** Clients run a read-only tool without asking, so that hint must not be believed against the tool's own name. */
export const hasDoubtfulHint = (tool: Tool) => isMarkedReadOnly(tool) && nameSaysDestroys(tool);
