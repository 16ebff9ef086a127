import type { Packed } from '@/lib/contract/payload';
import { PackedJsonView } from './json-view';

export interface ResultViewProps {
  /** Which request it answers: tools/call, resources/read or prompts/get. */
  kind: 'tool' | 'resource' | 'prompt';
  result: Packed;
  /** Where its resource links lead. */
  server: string;
  /** Less height and fewer controls, for a card in the chat. */
  compact?: boolean;
}

export function ResultView({ result }: ResultViewProps) {
  return <PackedJsonView packed={result} />;
}
