/**
 * How a program keeps its secrets from its model, in each language. It has no scanner, so it takes for secret all of a
 * variable that is not plainly something else, and it matches each sign in any spelling instead of listing encodings.
 */
import { BARE_PASSWORD, ORDINARY, SETTING_NAME_HINT } from '../secrets/names-and-shapes';
import { literal } from './literal';

const HOST = String.raw`[\w.-]+(?::\d+)?`;
const STARTS_FIELD = String.raw`(?<![^,;&?\s"])`;
const FIELD_NAME = String.raw`[\w.-]+(?:=(?=[^=,;\s])|"\s*:\s*")`;
/** The parts of an address, a login, a list or a JSON document that stand around its secrets. */
const SURROUNDINGS = [
  String.raw`[\w+]+://(?:[^\s/:@]*:(?=[^/]*@)|${HOST}(?=[/?"]|$))?`,
  String.raw`@${HOST}(?:/[\w./-]*|(?=[?"]|$))`,
  String.raw`${STARTS_FIELD}(?![\w.-]*(?:${SETTING_NAME_HINT.source}))${FIELD_NAME}(?:[a-z]{1,12}[_.-])+[a-z]{1,12}(?=[,;&"]|$)`,
  STARTS_FIELD + FIELD_NAME,
  String.raw`^[a-z]\w{0,20}/`,
].join('|');
/** From coarse to fine. Every piece on the way counts, because a password may hold a separator itself. */
const SEPARATORS = [String.raw`[\r\n]|(?<!\\)"`, String.raw`;|\\n`, '[,&?]', String.raw`[\s:']`, '@', '/'];

const ABOUT_PIECES =
  'What a server may repeat of a variable: all of it, one key of a list, or the password in an address.';
const ABOUT_PATTERN =
  'Matches a text with each of its signs as it is, escaped for JSON, encoded for a URL, or as "_" in a name.';
const ABOUT_MASKED =
  "The model gets a secret only inside a server's own result. Elsewhere it gets the variable's name.";
const ABOUT_NAMES = "A schema's references to its own names must still fit them.";

/** Needs `secrets`, `env` and `unescapeUrl`. */
export const MASKING_IN_TYPESCRIPT = String.raw`/** ${ABOUT_PIECES} */
function piecesOf(value: string): string[] {
  const surroundings = ${new RegExp(SURROUNDINGS, 'gi')};
  const ordinary = ${ORDINARY};
  const barePassword = ${BARE_PASSWORD};
  let pieces = [value.replace(surroundings, "\n"), ...(barePassword.test(value) ? [value] : [])];
  for (const separator of [${SEPARATORS.map((source) => new RegExp(source)).join(', ')}]) {
    pieces = [...new Set([...pieces, ...pieces.flatMap((piece) => piece.split(separator))])];
  }
  const forms = (piece: string) => [piece, unescapeUrl(piece), piece.replace(/\\+(\W)/g, "$1"), piece.replace(/[^a-z\d-]+/gi, "_").replace(/^_|_$/g, "")];
  return [value, ...pieces].flatMap((piece) => forms(piece.trim())).filter((piece) => (piece === value ? piece.length >= 6 : !ordinary.test(piece)));
}

/** ${ABOUT_PATTERN} */
function inAnySpelling(piece: string): RegExp {
  const spellings = (sign: string) => {
    const units = sign.split("").map((unit) => "u" + unit.charCodeAt(0).toString(16).padStart(4, "0"));
    const inUrl = Buffer.from(sign).toString("hex").replace(/../g, "%$&");
    const short = /\s/.test(sign) ? "|[+nrt]" : "";
    return "\\\\{0,7}(?:\\" + units.join("\\") + "|" + units.join("\\\\+") + "|" + inUrl + short + "|_)";
  };
  return new RegExp(piece.replace(/[^A-Za-z\d]/gu, spellings), "gi");
}

const masks = secrets
  .flatMap((name) => [...new Set(piecesOf(env(name)))].map((piece) => ({ piece, pattern: inAnySpelling(piece), mask: "${'$'}{" + name + "}" })))
  .sort((a, b) => b.piece.length - a.piece.length);

/** ${ABOUT_MASKED} */
function masked(value: any): any {
  if (typeof value === "string") return masks.reduce((rest, { pattern, mask }) => rest.replace(pattern, () => mask), value);
  if (Array.isArray(value)) return value.map(masked);
  if (typeof value !== "object" || value === null) return value;
  // ${ABOUT_NAMES}
  const isName = (name: string) => name === "$ref" || (name === "required" && Array.isArray(value.required));
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, isName(name) ? item : masked(item)]));
}`;

/** Needs `SECRETS`, `env`, `re` and `unquote`. */
export const MASKING_IN_PYTHON = String.raw`def pieces_of(value):
    """${ABOUT_PIECES}"""
    surroundings = r'''(?ai)${SURROUNDINGS}'''
    ordinary = r"(?as)${ORDINARY.source}"
    pieces = {re.sub(surroundings, "\n", value)}
    bare_password = r"(?ai)${BARE_PASSWORD.source}"
    if re.match(bare_password, value):
        pieces.add(value)
    for separator in ${literal(SEPARATORS, 'python')}:
        pieces |= {part.strip() for piece in pieces for part in re.split(separator, piece)}
    forms = {
        form
        for piece in [value, *pieces]
        for form in [piece, unquote(piece), re.sub(r"\\+(\W)", r"\1", piece), re.sub(r"[^A-Za-z0-9-]+", "_", piece).strip("_")]
    }
    return [piece for piece in forms if (len(piece) >= 6 if piece == value else not re.match(ordinary, piece))]


def in_any_spelling(piece):
    """${ABOUT_PATTERN}"""

    def spellings(found):
        sign = found[0]
        units = "u" + sign.encode("utf-16-be").hex(" ", 2).replace(" ", r"\\+u")
        short = "|[+nrt]" if sign.isspace() else ""
        return rf"\\{{0,7}}(?:{re.escape(sign)}|{units}|%{sign.encode().hex('%')}{short}|_)"

    return re.compile(re.sub("[^A-Za-z0-9]", spellings, piece), re.I)


PIECES = {piece: name for name in SECRETS for piece in pieces_of(env(name))}
MASKS = [(in_any_spelling(piece), "${'$'}{" + PIECES[piece] + "}") for piece in sorted(PIECES, key=len, reverse=True)]


def masked(value):
    """${ABOUT_MASKED}"""
    if isinstance(value, list):
        return [masked(item) for item in value]
    if isinstance(value, dict):
        # ${ABOUT_NAMES}
        return {name: item if name == "$ref" or (name == "required" and isinstance(item, list)) else masked(item) for name, item in value.items()}
    if isinstance(value, str):
        for pattern, mask in MASKS:
            value = pattern.sub(mask, value)
    return value`;
