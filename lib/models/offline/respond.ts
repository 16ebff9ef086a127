import type { AssistantBlock, ModelRequest } from '../../contract/model';

export function respond({ tools = [] }: ModelRequest): AssistantBlock[] {
  return [{ type: 'text', text: `I am rule-based, not an LLM. Tools connected: ${tools.length}.` }];
}
