/**
 * Matches a server's `pattern` without backtracking, which on a pattern such as `(a+)+$` would never end. Each part
 * of the pattern maps the positions reached so far to the next ones; single characters are left to the native engine.
 */

type Positions = Set<number>;
type Step = (from: Positions, text: string) => Positions;

/** Called with the work about to be done. It throws to end a check that has grown too costly. */
export type Spend = (work: number) => void;

const ATOM = /\[(?:\\.|[^\]\\])*\]|\\(?:[pPu]\{[^}]*\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|.)|./suy;
const GROUP = /\((?:\?(?::|(<?[=!])|<[^>]+>))?/y;
const QUANTIFIER = /(?:([*+?])|\{(\d+)(,(\d*))?\})\??/y;
// Back references and inline flags cannot be matched this way; `\A` and `\Z` mean something else in JavaScript.
const UNSUPPORTED = /^(?:\\[1-9kAZz]|\?)/;

function repeat(step: Step, least: number, most: number, spend: Spend): Step {
  return (from, text) => {
    let frontier = from;
    for (let round = 0; round < least && frontier.size > 0; round++) {
      spend(1);
      frontier = step(frontier, text);
    }
    const reached = new Set(frontier);
    for (let round = least; round < most && frontier.size > 0; round++) {
      const fresh: Positions = new Set();
      for (const position of step(frontier, text)) if (!reached.has(position)) fresh.add(position);
      for (const position of fresh) reached.add(position);
      frontier = fresh;
    }
    return reached;
  };
}

function everyPosition(length: number): Positions {
  return new Set(Array.from({ length: length + 1 }, (_, position) => position));
}

function parse(source: string, flags: string, spend: Spend): Step {
  let at = 0;

  function take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = at;
    const match = token.exec(source);
    if (match) at = token.lastIndex;
    return match;
  }

  function group(look: string | undefined): Step {
    const inner = alternatives();
    at++;
    if (!look) return inner;
    return (from, text) => {
      const behind = look.startsWith('<') ? inner(everyPosition(text.length), text) : undefined;
      const holds = (position: number) => behind?.has(position) ?? inner(new Set([position]), text).size > 0;
      return new Set([...from].filter((position) => holds(position) === look.endsWith('=')));
    };
  }

  function atom(): Step {
    const opening = take(GROUP);
    if (opening) return group(opening[1]);
    const written = take(ATOM)?.[0] ?? '';
    if (UNSUPPORTED.test(written)) throw new SyntaxError(written);
    const native = new RegExp(written, `${flags}y`);
    return (from, text) => {
      spend(from.size + 1);
      const reached: Positions = new Set();
      for (const position of from) {
        native.lastIndex = position;
        if (native.test(text)) reached.add(native.lastIndex);
      }
      return reached;
    };
  }

  function quantified(): Step {
    const step = atom();
    const [written, sign, least, comma, most] = take(QUANTIFIER) ?? [];
    if (!written) return step;
    if (sign) return repeat(step, sign === '+' ? 1 : 0, sign === '?' ? 1 : Infinity, spend);
    return repeat(step, Number(least), comma ? Number(most || Infinity) : Number(least), spend);
  }

  function alternatives(): Step {
    const branches: Step[][] = [[]];
    while (at < source.length && source[at] !== ')') {
      if (take(/\|/y)) branches.push([]);
      else branches.at(-1)?.push(quantified());
    }
    return (from, text) =>
      new Set(branches.flatMap((steps) => [...steps.reduce((reached, step) => step(reached, text), from)]));
  }

  return alternatives();
}

/** A test for the pattern, or undefined if it is not one that can be checked. */
export function compilePattern(source: string, spend: Spend): ((text: string) => boolean) | undefined {
  // Patterns written for other languages often escape more than Unicode mode allows, as in `[\w\-\_]`.
  for (const flags of ['u', '']) {
    try {
      const step = parse(new RegExp(source, flags).source, flags, spend);
      const anchored = source.startsWith('^') && !source.includes('|');
      return (text) => {
        if (!anchored) spend(text.length);
        return step(anchored ? new Set([0]) : everyPosition(text.length), text).size > 0;
      };
    } catch {}
  }
  return undefined;
}
