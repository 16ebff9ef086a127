import { Fragment } from 'react';
import { visibleText } from '@/lib/contract/config-display';
import { exactDigits, type Json, type JsonObject, stringifyJson } from '@/lib/contract/json';
import type { Packed } from '@/lib/contract/payload';
import { t } from '../../client/locale';
import { highlight } from '../../markdown/highlight';
import { PackedJsonView } from '../../results/json-view';
import { messages } from './messages';

const LONGEST_ON_ONE_LINE = 80;
const GLIMPSE_LENGTH = 200;

/** Characters that hide or reorder text. Line breaks, indents and the joiners in emoji are left as they are. */
const revealed = (text: string) => text.replace(/(?!\u200D)\p{Cf}/gu, visibleText);

/** Text of several lines, such as a file's content, is drawn as it would be read. */
function drawn(value: Json) {
  if (typeof value === 'string' && !exactDigits(value)) {
    return <span className="text-code-string">{revealed(value.includes('\n') ? value : `"${value}"`)}</span>;
  }
  const json = stringifyJson(value);
  return highlight(revealed(json.length > LONGEST_ON_ONE_LINE ? stringifyJson(value, 2) : json), 'json');
}

export function glimpseOf(values: object): string {
  const pairs = Object.entries(values).map(([name, value]) => `${name}: ${stringifyJson(value)}`);
  return pairs.join(', ').slice(0, GLIMPSE_LENGTH);
}

/** Every argument in full, with nothing folded away, since people approve what they see here. */
export function ArgumentList({ packed }: { packed: Packed<JsonObject> }) {
  if (packed.id) return <PackedJsonView packed={packed} />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <figure tabIndex={0} aria-label={t(messages.arguments)} className="max-h-64 overflow-y-auto">
      <dl className="grid grid-cols-[fit-content(35%)_1fr] gap-x-4 gap-y-0.5 font-mono text-xs wrap-anywhere">
        {Object.entries(packed.value).map(([name, value]) => (
          <Fragment key={name}>
            <dt className="text-faint">{revealed(name)}</dt>
            <dd className="whitespace-pre-wrap">{drawn(value)}</dd>
          </Fragment>
        ))}
      </dl>
    </figure>
  );
}
