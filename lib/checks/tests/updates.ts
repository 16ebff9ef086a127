import { type Document, isAlias, isCollection, isMap, isNode, isScalar, isSeq, type Node, visit } from 'yaml';
import { PlugboardError } from '../../contract/errors';
import type { Text } from '../../contract/text';
import { isJsonObject, isSameJson, type Json } from '../../contract/values/json';
import { childOf, formatPath, type Path, valueAt } from '../../contract/values/path';
import { pace } from '../../mcp/waiting';
import type { LoadedTest } from './load-test';
import { messages } from './messages';
import { readTestText, revisionOf, writeResults, writeTestText } from './test-files';
import { printTest, STORED_AS } from './test-format';

/** New values for some fields of a step's `expect`, or of an entry in `tools`. Undefined removes a field. */
export interface Update {
  path: Path;
  fields: Record<string, Json | undefined>;
}

/**
 * What to expect from now on: the test's own words wherever they still fit, so that its variables and wildcards stay,
 * and the new result elsewhere. `filled` is what those words stood for, and `fresh` is `actual` as a test writes it.
 */
export function merged(written: Json | undefined, filled: Json | undefined, actual: Json, fresh: Json): Json {
  if (written !== undefined && isSameJson(filled, actual)) return written;
  const below = (step: string | number, item: Json) => {
    const value = childOf(actual, step);
    return value === undefined ? item : merged(childOf(written, step), childOf(filled, step), value, item);
  };
  if (Array.isArray(fresh)) return fresh.map((item, index) => below(index, item));
  if (!isJsonObject(fresh)) return fresh;
  return Object.fromEntries(Object.entries(fresh).map(([name, item]) => [name, below(name, item)]));
}

const sharesItself = (node: unknown) => isAlias(node) || (isNode(node) && 'anchor' in node && !!node.anchor);

/** Whether an edit would also change another place in the file, or cut a link to one. */
function isShared(document: Document, { path, fields }: Update): boolean {
  const above = [...path.keys(), path.length].map((depth) => document.getIn(path.slice(0, depth), true));
  const merges = (node: unknown) => isMap(node) && node.items.some(({ key }) => isScalar(key) && key.source === '<<');
  const holder = above.at(-1);
  const isInherited = !isMap(holder) || (merges(holder) && Object.keys(fields).some((name) => !holder.has(name)));
  let shared = isInherited || above.some(sharesItself);
  for (const name of Object.keys(fields)) {
    const field = document.getIn([...path, name], true);
    if (isNode(field))
      visit(field, (_, node) => {
        shared ||= sharesItself(node);
      });
  }
  return shared;
}

/** Changes a document's nodes in place, and leaves alone what is the same. */
class Patcher {
  /** The comments of the nodes that had to go. */
  readonly orphans: string[] = [];
  readonly #document: Document;

  constructor(document: Document) {
    this.#document = document;
  }

  /** Sets or removes one field or item. */
  set(parent: Node, step: string | number, before: Json | undefined, after: Json | undefined): void {
    if (!isCollection(parent) || isSameJson(before, after)) return;
    const node = parent.get(step, true);
    if (isMap(node) && isJsonObject(before) && isJsonObject(after)) {
      for (const name of new Set([...Object.keys(before), ...Object.keys(after)]))
        this.set(node, name, childOf(before, name), childOf(after, name));
    } else if (isSeq(node) && Array.isArray(before) && Array.isArray(after)) {
      for (const [index, item] of after.entries()) this.set(node, index, before[index], item);
      for (let index = before.length - 1; index >= after.length; index--)
        this.set(node, index, before[index], undefined);
    } else if (after === undefined) {
      if (isMap(parent)) this.#keepComments(parent.items.find(({ value }) => value === node)?.key);
      this.#keepComments(node);
      parent.delete(step);
    } else {
      const replacement = this.#document.createNode(after);
      if (isScalar(node) && isScalar(replacement))
        Object.assign(replacement, { comment: node.comment, commentBefore: node.commentBefore });
      else this.#keepComments(node);
      parent.set(step, replacement);
    }
  }

  #keepComments(gone: unknown): void {
    if (!isNode(gone)) return;
    visit(gone, {
      Node: (_, { commentBefore, comment }) => {
        for (const text of [commentBefore, comment]) if (text) this.orphans.push(text);
      },
    });
  }
}

/** Writes the updates into the test's files, and keeps every comment. Says why any of them was left out. */
export async function applyUpdates(loaded: LoadedTest, updates: Update[]) {
  const { path: file, text, revision, test, document, results } = loaded;
  const refusals: Text[] = [];
  let [storesResults, editsTest] = [false, false];
  for (const update of updates) {
    await pace();
    const { path, fields } = update;
    const holder = document.getIn(path, true);
    if (isShared(document, update) || !isMap(holder)) {
      refusals.push(messages.sharedByAnchor(formatPath(path)));
      continue;
    }
    const patcher = new Patcher(document);
    for (const [name, value] of Object.entries(fields)) {
      const stored = (name === 'equals' || name === 'text') && valueAt(test, [...path, STORED_AS[name]]);
      if (typeof stored === 'string') {
        results[stored] = value ?? null;
        storesResults = true;
      } else {
        patcher.set(holder, name, valueAt(test, [...path, name]) as Json | undefined, value);
        editsTest = true;
      }
    }
    if (patcher.orphans.length > 0)
      holder.commentBefore = [holder.commentBefore ?? [], patcher.orphans].flat().join('\n');
  }
  const updated = editsTest && (await printTest(document));
  // Someone may edit the test up to the moment at which it is written.
  function refuseUnless(isUnchanged: boolean): void {
    if (!isUnchanged) throw new PlugboardError('conflict', messages.stale);
  }
  if (storesResults) await writeResults(file, results, () => refuseUnless(revisionOf(file) === revision));
  refuseUnless(storesResults ? readTestText(file) === text : revisionOf(file) === revision);
  if (updated) writeTestText(file, text.includes('\r\n') ? updated.replaceAll('\n', '\r\n') : updated);
  return { applied: updates.length - refusals.length, refusals };
}
