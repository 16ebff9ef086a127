import type { ReactNode } from 'react';

const KEYWORDS =
  'async|await|break|case|catch|class|const|continue|def|elif|else|enum|except|export|extends|finally|fn|for|from|func|function|if|impl|import|in|interface|let|new|of|package|pub|raise|return|struct|switch|throw|try|type|use|var|while|with|yield|SELECT|FROM|WHERE|JOIN|ON|GROUP|ORDER|BY|LIMIT|INSERT|INTO|UPDATE|DELETE|CREATE|AND|OR|AS';
const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|\B'(?:[^'\\\n]|\\.)*'`;

const grammar = (comment: string) =>
  new RegExp(
    String.raw`(${comment}.*)|((?:${STRING})(?=:)|\b(?:${KEYWORDS})\b)|(${STRING})|\b(\d[\d._]*)\b|\b(true|false|null|undefined|None|True|False|nil)\b`,
    'g',
  );

/** In the order of the grammar's groups. */
const colours = ['text-faint', 'text-code-key', 'text-code-string', 'text-code-number', 'text-code-literal'];

const grammars: [languages: RegExp, tokens: RegExp][] = [
  [/^(?:[jt]sx?|mjs|javascript|typescript|json[c5]?|go|rust|rs|java|kotlin|swift|c|cpp|csharp|cs)$/i, grammar('//')],
  [/^(?:py|python|sh|bash|zsh|shell|ya?ml|toml|ruby|rb)$/i, grammar('(?<!\\S)#')],
  [/^sql$/i, grammar('--')],
];

/** Colours comments, strings, numbers and common keywords, line by line. Other languages stay plain. */
export function highlight(code: string, language: string): ReactNode {
  const tokens = grammars.find(([languages]) => languages.test(language))?.[1];
  if (!tokens) return code;
  const pieces: ReactNode[] = [];
  let copied = 0;
  for (const match of code.matchAll(tokens)) {
    pieces.push(
      code.slice(copied, match.index),
      <span key={match.index} className={colours[match.indexOf(match[0], 1) - 1]}>
        {match[0]}
      </span>,
    );
    copied = match.index + match[0].length;
  }
  return [...pieces, code.slice(copied)];
}
