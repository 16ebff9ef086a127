import { type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import { codePointOf, type Text } from '../text';
import { syntaxMessages as messages } from './messages';

export interface SyntaxProblem {
  offset: number;
  /** Both count from 1. */
  line: number;
  column: number;
  cause: Text;
}

const FULL_WIDTH = /[，：｛｝［］]/;
const LOOK_ALIKES: Record<string, string> = { '、': ',', '【': '[', '】': ']' };
const OTHER_LANGUAGES = new Map(Object.entries({ True: 'true', False: 'false', None: 'null', undefined: 'null' }));

/** Names what an input method, a word processor or another language put where JSON allows no such thing. */
function strayCause(word: string): Text {
  const [first = ''] = word;
  const literal = OTHER_LANGUAGES.get(word);
  if (/[“”‘’„＂「」]/.test(first)) return messages.curlyQuote(first);
  if (first === "'") return messages.singleQuote;
  // A word runs on through punctuation that the scanner does not know, as in `true，`.
  const [odd] = /[“”，：｛｝［］、【】\s\u200b-\u200d\u2060]/.exec(word) ?? [];
  if (!odd) return literal ? messages.otherLanguage(word, literal) : messages.bareWord(word.slice(0, 30));
  if (/[“”]/.test(odd)) return messages.curlyQuote(odd);
  const plain = FULL_WIDTH.test(odd) ? odd.normalize('NFKC') : LOOK_ALIKES[odd];
  if (plain) return messages.fullWidth(odd, plain);
  return messages.invisible(codePointOf(odd));
}

function causeOf(code: ParseErrorCode, text: string, offset: number, length: number): Text {
  const written = text.slice(offset, offset + length);
  const name = printParseErrorCode(code);
  if (name === 'InvalidSymbol') return strayCause(written);
  if (offset >= text.length) return text.trim() ? messages.endsEarly : messages.empty;
  if (/^[}\]]$/.test(written) && text.slice(0, offset).trimEnd().endsWith(',')) return messages.trailingComma;
  switch (name) {
    case 'UnexpectedEndOfString':
      return /[“”]/.test(written) ? messages.curlyQuote('”') : messages.openString;
    case 'InvalidEscapeCharacter':
    case 'InvalidUnicode':
      return messages.backslash;
    case 'InvalidCharacter':
      return messages.controlCharacter;
    case 'InvalidNumberFormat':
    case 'UnexpectedEndOfNumber':
      return messages.number;
    case 'InvalidCommentToken':
      return messages.comment;
    case 'UnexpectedEndOfComment':
      return messages.endsEarly;
    case 'PropertyNameExpected':
      return messages.nameExpected;
    case 'ColonExpected':
      return messages.colonExpected;
    case 'CommaExpected':
      if (/^[}\]]$/.test(written)) return messages.wrongBracket(written);
      return /\d/.test(text[offset - 1] ?? '') && /^\d/.test(written) ? messages.number : messages.commaExpected;
    case 'EndOfFileExpected':
      return messages.textAfterEnd;
    default:
      return messages.valueExpected;
  }
}

/** The first reason why the text is not JSON. With `allowComments`, comments and trailing commas are none. */
export function findSyntaxProblem(text: string, allowComments = false): SyntaxProblem | undefined {
  let problem: SyntaxProblem | undefined;
  try {
    visit(
      text,
      {
        onError(code, offset, length, line, column) {
          problem = { offset, line: line + 1, column: column + 1, cause: causeOf(code, text, offset, length) };
          // The parser would carry on, and every later error follows from this one.
          throw problem;
        },
      },
      { disallowComments: !allowComments, allowTrailingComma: allowComments },
    );
  } catch {
    return problem ?? { offset: 0, line: 1, column: 1, cause: messages.tooDeep };
  }
  return undefined;
}

export function describeSyntaxProblem({ line, column, cause }: SyntaxProblem): Text {
  return messages.at(line, column, cause);
}
