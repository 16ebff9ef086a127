import { memo, useMemo } from 'react';
import { findCredentials, type Span } from '@/lib/secrets/scan';
import { CopyButton } from '../ui/copy';
import { Covered, overlapping, type Uncovered, useUncovered } from '../ui/cover';
import { highlighter } from './highlight';

interface PartProps {
  code: string;
  language: string;
  /** By their place in this part, if it has any. */
  spans?: Span[];
  uncovered: Uncovered;
}

const Part = memo(function Part({ code, language, spans = [], uncovered }: PartProps) {
  const lines = code.trimEnd().split('\n').length;
  return (
    <span className="block [content-visibility:auto]" style={{ containIntrinsicHeight: `auto ${lines}lh` }}>
      <Covered text={code} spans={spans} uncovered={uncovered} draw={highlighter(code, language)} />
    </span>
  );
});

interface FencedCodeProps {
  language: string;
  parts: string[];
  /** Its secrets have been taken out, so that a cover could hide only the code that reads them. */
  redacted?: boolean;
}

/** Long code comes in parts, so that a new line lays out only the last of them. */
export function FencedCode({ language, parts, redacted }: FencedCodeProps) {
  const uncovered = useUncovered();
  // A private key is longer than a part, so the code is scanned whole.
  const spansOfParts = useMemo(() => {
    const spans = redacted ? [] : findCredentials(parts.join(''));
    let end = 0;
    return parts.map(({ length }) => {
      end += length;
      const own = overlapping(spans, end - length, end).map((span) => ({ ...span, start: span.start - end + length }));
      return own.length > 0 ? own : undefined;
    });
  }, [parts, redacted]);
  return (
    <div className="rounded-lg border bg-panel">
      <div className="flex h-7 items-center justify-between pt-1 pr-1 pl-3">
        <span className="truncate font-mono text-2xs text-faint">{language}</span>
        <CopyButton text={() => parts.join('').replace(/\r?\n$/, '')} />
      </div>
      <pre className="px-3 pb-2.5 font-mono text-xs whitespace-pre-wrap">
        <code>
          {parts.map((code, index) => (
            <Part key={index} code={code} language={language} spans={spansOfParts[index]} uncovered={uncovered} />
          ))}
        </code>
      </pre>
    </div>
  );
}
