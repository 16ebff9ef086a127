import { Fragment, type ReactNode } from 'react';
import type { WrittenStep } from '@/lib/contract/saved-tests';
import type { Text } from '@/lib/contract/text';
import { type Json, stringifyJson } from '@/lib/contract/values/json';
import { t } from '../client/locale';
import { Covered } from '../ui/cover';
import { messages } from './messages';

/** Of an expected value. The file has all of it, and a failure shows how it differs. */
const LONGEST_EXPECTED = 300;

function Code({ value, most = Infinity }: { value: unknown; most?: number }) {
  const text = typeof value === 'string' ? value : stringifyJson(value);
  return (
    <code className="font-mono whitespace-pre-wrap text-ink">
      <Covered text={text} to={Math.min(text.length, most)} />
      {text.length > most && '…'}
    </code>
  );
}

function claim(words: Text, value?: unknown): ReactNode {
  return (
    <>
      {t(words)} {value !== undefined && <Code value={value} most={LONGEST_EXPECTED} />}
    </>
  );
}

/** One claim for each thing that the step holds its result to. */
function claimsOf({
  error,
  equals,
  equalsStored,
  text,
  textStored,
  ignore,
  made,
  contains,
  matches,
  schema,
  maxTokens,
}: WrittenStep['expect']) {
  const listed = (value: Json | undefined) => [value ?? []].flat();
  const ending = error === 'allowed' ? messages.anyAnswer : error ? messages.anError : messages.success;
  const others = [
    equals !== undefined && claim(messages.equals, stringifyJson(equals)),
    equalsStored !== undefined && claim(messages.equalsStored, equalsStored),
    text !== undefined && claim(messages.besideText, stringifyJson(text)),
    textStored !== undefined && claim(messages.besideStoredText, textStored),
    ignore !== undefined && claim(messages.ignoring, listed(ignore).join(', ')),
    made !== undefined && claim(messages.madeIds, listed(made).join(', ')),
    ...listed(contains).map((part) => claim(messages.contains, `“${part}”`)),
    matches !== undefined && claim(messages.matches, `/${matches}/`),
    schema !== undefined && claim(messages.fitsSchema, schema),
    maxTokens !== undefined && claim(messages.maxTokens(Number(maxTokens))),
  ].filter(Boolean);
  // Success goes without saying where more is expected.
  return error || others.length === 0 ? [claim(ending), ...others] : others;
}

/** What a step sends, expects and keeps, in words. */
export function StepTerms({ step }: { step: WrittenStep }) {
  // Arguments and answers are never cut short: they are what Run will really send.
  const whole = (value: unknown) => <Code value={stringifyJson(value)} />;
  const terms: [Text, ReactNode[]][] = [
    [messages.sends, stringifyJson(step.arguments) === '{}' ? [] : [whole(step.arguments)]],
    [messages.answers, (step.answers ?? []).map(whole)],
    [messages.expects, claimsOf(step.expect)],
    [
      messages.keeps,
      Object.entries(step.save ?? {}).map(([name, source]) => (
        <Code key={name} value={`\${${name}} ← ${typeof source === 'string' ? source : `/${source.pattern}/`}`} />
      )),
    ],
  ];
  return (
    <dl className="grid grid-cols-[3.5rem_minmax(0,1fr)] gap-x-2 gap-y-0.5 text-xs">
      {terms
        .filter(([, lines]) => lines.length > 0)
        .map(([term, lines]) => (
          <Fragment key={term.en}>
            <dt className="text-faint">{t(term)}</dt>
            {lines.map((line, index) => (
              <dd key={index} className="col-start-2 text-muted wrap-anywhere">
                {line}
              </dd>
            ))}
          </Fragment>
        ))}
    </dl>
  );
}
