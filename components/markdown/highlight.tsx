import type { ReactNode } from 'react';

const KEYWORDS =
  'async|await|break|case|catch|class|const|continue|def|elif|else|enum|except|export|extends|finally|fn|for|from|func|function|if|impl|import|in|interface|let|new|of|package|pub|raise|return|struct|switch|throw|try|type|use|var|while|with|yield|SELECT|FROM|WHERE|JOIN|ON|GROUP|ORDER|BY|LIMIT|INSERT|INTO|UPDATE|DELETE|CREATE|AND|OR|AS';
const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|\B'(?:[^'\\\n]|\\.)*'`;

/** A block that is not closed yet, as in a reply that is still being written, reaches to the end. */
const BLOCK_COMMENT = String.raw`(?<![^\s({,;])/\*[\s\S]*?(?:\*/|$)`;
const LONG_STRING = String.raw`"""[\s\S]*?(?:"""|$)`;

const grammar = (comment: string) =>
  new RegExp(
    String.raw`(${comment})|((?!""")(?:${STRING})(?=:)|\b(?:${KEYWORDS})\b)|(${LONG_STRING}|${STRING})|\b(\d[\d._]*)\b|\b(true|false|null|undefined|None|True|False|nil)\b`,
    'g',
  );

/** In the order of the grammar's groups. */
const colours = ['text-faint', 'text-code-key', 'text-code-string', 'text-code-number', 'text-code-literal'];

const grammars: [languages: RegExp, tokens: RegExp][] = [
  [
    /^(?:[jt]sx?|mjs|javascript|typescript|json[c5]?|go|rust|rs|java|kotlin|swift|c|cpp|csharp|cs)$/i,
    grammar(`//.*|${BLOCK_COMMENT}`),
  ],
  [/^(?:py|python|sh|bash|zsh|shell|ya?ml|toml|ruby|rb)$/i, grammar('(?<!\\S)#.*')],
  [/^sql$/i, grammar(`--.*|${BLOCK_COMMENT}`)],
];

/**
 * Colours comments, strings, numbers and common keywords. Other languages stay plain. The result draws any
 * stretch of the code, so that a cover can stand in the middle of a string.
 */
export function highlighter(code: string, language: string): (from: number, to: number) => ReactNode {
  const pattern = grammars.find(([languages]) => languages.test(language))?.[1];
  const tokens = pattern ? [...code.matchAll(pattern)] : [];
  return (from, to) => {
    const pieces: ReactNode[] = [];
    let copied = from;
    for (const token of tokens) {
      if (token.index >= to) break;
      const [start, end] = [Math.max(from, token.index), Math.min(to, token.index + token[0].length)];
      if (start >= end) continue;
      pieces.push(
        code.slice(copied, start),
        <span key={start} className={colours[token.indexOf(token[0], 1) - 1]}>
          {code.slice(start, end)}
        </span>,
      );
      copied = end;
    }
    return [...pieces, code.slice(copied, to)];
  };
}
