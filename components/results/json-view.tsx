import { stringifyJson } from '@/lib/contract/json';
import type { Packed } from '@/lib/contract/payload';
import { CodeBlock } from '../ui/code-block';

/** Any JSON value as a tree. */
export function JsonView({ value }: { value: unknown }) {
  return <CodeBlock text={stringifyJson(value, 2)} />;
}

/** The same for a value that may be large, whose rest is fetched on demand. */
export function PackedJsonView({ packed }: { packed: Packed }) {
  return <JsonView value={packed.value} />;
}
