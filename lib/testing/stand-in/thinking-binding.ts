import { createHash } from 'node:crypto';
import { demand } from './script';

const isThinking = (block) => block.type === 'thinking' || block.type === 'redacted_thinking';
export const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

function digest(value) {
  const ordered = (_, item) =>
    item?.constructor === Object
      ? Object.fromEntries(
          Object.entries(item)
            .filter(([name]) => name !== 'cache_control')
            .sort(([a], [b]) => (a < b ? -1 : 1)),
        )
      : item;
  return createHash('sha256').update(JSON.stringify(value, ordered)).digest('hex').slice(0, 16);
}

/** All that a thinking block is bound to: the system prompt, the tools in view and the messages before it. */
function prefixDigest(body, count) {
  const messages = body.messages
    .slice(0, count)
    .map(({ role, content }) => [role, blocksOf(content).filter((block) => !isThinking(block))]);
  const referenced = new Set(
    messages.flatMap(([, blocks]) => blocks.flatMap((block) => blocksOf(block.content))).map((part) => part.tool_name),
  );
  const tools = (body.tools ?? []).filter((tool) => !tool.defer_loading || referenced.has(tool.name));
  return digest([blocksOf(body.system), tools, messages]);
}

const sealOf = (block) => block.signature ?? block.data;

/** Returns a function that signs the thinking of the reply to this request, block by block. */
export function thinkingSigner(body) {
  const earlier = body.messages.flatMap(({ content }) => blocksOf(content).filter(isThinking));
  let previous = earlier.map(sealOf).at(-1) ?? '';
  return (words) => {
    previous = [prefixDigest(body, body.messages.length), digest(previous), digest(words)].join('.');
    return previous;
  };
}

export function checkThinking(body) {
  let previous = '';
  body.messages.forEach(({ content }, place) => {
    blocksOf(content).forEach((block, index) => {
      if (!isThinking(block)) return;
      const at = `messages.${place}.content.${index}`;
      const [prefix, before, words] = String(sealOf(block)).split('.');
      demand(words === digest(block.thinking ?? ''), `${at}: Invalid \`signature\` in \`thinking\` block`);
      // The oldest blocks may be gone, but not one in the middle.
      const bound = prefix === prefixDigest(body, place) && (previous === '' || before === digest(previous));
      demand(bound, `${at}: this thinking block is bound to a different conversation`);
      previous = sealOf(block);
    });
  });
}
