import { memo } from 'react';
import { CopyButton } from '../ui/copy-button';
import { highlight } from './highlight';

const Part = memo(function Part({ code, language }: { code: string; language: string }) {
  const lines = code.trimEnd().split('\n').length;
  return (
    <span className="block [content-visibility:auto]" style={{ containIntrinsicHeight: `auto ${lines}lh` }}>
      {highlight(code, language)}
    </span>
  );
});

/** Long code comes in parts, so that a new line lays out only the last of them. */
export function FencedCode({ language, parts }: { language: string; parts: string[] }) {
  return (
    <div className="rounded-lg border bg-panel">
      <div className="flex h-7 items-center justify-between pt-1 pr-1 pl-3">
        <span className="truncate font-mono text-2xs text-faint">{language}</span>
        <CopyButton text={() => parts.join('').replace(/\r?\n$/, '')} />
      </div>
      <pre className="px-3 pb-2.5 font-mono text-xs whitespace-pre-wrap">
        <code>
          {parts.map((code, index) => (
            <Part key={index} code={code} language={language} />
          ))}
        </code>
      </pre>
    </div>
  );
}
