import type { Tool } from '@modelcontextprotocol/client';
import type { Difference, ResultPart, ToolForModel } from '../../contract/clients';
import type { ReplyFlaw } from '../../contract/reply-flaw';
import type { JsonObject } from '../../contract/values/json';
import type { RpcError } from '../../mcp/json-rpc';

export interface ServerFacts {
  server: string;
  /** Whether the server speaks protocol 2026-07-28, in which some clients check more. */
  modern: boolean;
}

export interface ListFacts extends ServerFacts {
  /** The names of the tools that were not on the first page of `tools/list`. */
  onLaterPages?: ReadonlySet<string>;
  instructions?: string;
}

export interface CallFacts extends ServerFacts {
  tool: Tool;
  arguments: JsonObject;
}

export interface PassedTool {
  /** Absent if the client leaves the tool out. */
  forModel?: ToolForModel;
  differences: Difference[];
}

export interface PassedResult {
  content: ResultPart[];
  isError: boolean;
  differences: Difference[];
}

/** What one client does between a server and its model. Any input may be malformed. */
export interface Profile {
  /** The client's version, on which `npm run clients` confirmed every rule. */
  measuredOn?: string;
  /** One for each tool, in the same order. It takes the whole list because one tool can displace others. */
  tools(tools: Tool[], server: ListFacts): Iterable<PassedTool>;
  instructions(text: string): { text: string; differences: Difference[] };
  result(result: JsonObject, call: CallFacts): PassedResult;
  rpcError(error: RpcError, call: CallFacts): PassedResult;
  /** What the model gets in place of a reply with this flaw. Nothing if the client reads the reply all the same. */
  flawedReply?(flaw: ReplyFlaw, call: CallFacts): PassedResult | undefined;
}

/** These stand in a predicted text for what differs from run to run, and for a client's long advice to its model. */
export const SOME = { file: '‹file›', number: '‹n›', words: '‹…›' };

export const textPart = (text: string): ResultPart => ({ type: 'text', text });
export const lostTool = (difference: Difference): PassedTool => ({ differences: [difference] });

/** A `map` that works only as its values are read, so that the reader of a long list can pause. */
export function* lazyMap<Item, Value>(items: Iterable<Item>, map: (item: Item, index: number) => Value) {
  let index = 0;
  for (const item of items) yield map(item, index++);
}

/** For building a list of differences from conditions. */
export function found(...differences: (Difference | false | undefined)[]): Difference[] {
  return differences.filter((difference) => !!difference);
}
