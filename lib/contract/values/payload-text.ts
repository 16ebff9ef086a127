import { literalPattern } from './escape';

export const PAGE_ROWS = 128;
export const MOST_MATCHES = 100_000;
/** The longest credential that the scanner knows fits in this, with its name. */
export const CONTEXT_LENGTH = 20_500;
/** How far back a row looks for a space to end on. */
const LONGEST_WORD = 24;
const FIRST_WIDE = 0x1100;
const WIDE = /[\t\u1100-\uffff]/;

/** `PAGE_ROWS` rows of a text that is wrapped to some width. */
export interface TextPage {
  text: string;
  /** The text on either side, by which a credential that crosses the edge of the page is recognised. */
  before: string;
  after: string;
  /** Where it starts in the whole text. */
  offset: number;
  /** The number of the line that it starts in. */
  line: number;
  /** Whether that line began on an earlier page. */
  continued: boolean;
  totalRows: number;
  totalLines: number;
}

export interface TextMatch {
  /** At most `MOST_MATCHES`. */
  count: number;
  /** Which of them this is. The rest is meaningless when there is none. */
  index: number;
  offset: number;
  row: number;
}

export interface TextRow {
  text: string;
  offset: number;
  /** Only on the first row of a line. */
  line?: number;
}

/** Returns a function that gives the start of the next row. It must be asked in order, which keeps it linear. */
function rowBreaker(text: string, columns: number, hasWide: boolean): (start: number) => number {
  let lineEnd = -1;
  return (start) => {
    if (lineEnd < start) lineEnd = text.indexOf('\n', start);
    if (lineEnd === -1) lineEnd = text.length;
    let end = start + columns;
    if (hasWide) {
      end = start;
      for (let room = columns; end < lineEnd; end++) {
        const code = text.charCodeAt(end);
        // The second half of a surrogate pair takes no room, so a row never ends before it.
        room -= code >= 0xdc00 && code <= 0xdfff ? 0 : code >= FIRST_WIDE || code === 9 ? 2 : 1;
        if (room < 0) break;
      }
    }
    if (end >= lineEnd) return lineEnd + 1;
    const earliest = Math.max(start + 1, end - LONGEST_WORD);
    for (let at = end; at > earliest; at--) if (text.charCodeAt(at - 1) === 32) return at;
    return end;
  };
}

/** The rows of one page, as `PagedText` counted them. */
export function rowsOf(page: Pick<TextPage, 'text' | 'offset' | 'line' | 'continued'>, columns: number): TextRow[] {
  const { text } = page;
  const nextRow = rowBreaker(text, columns, true);
  const rows: TextRow[] = [];
  let { line, continued } = page;
  for (let start = 0; start < text.length; ) {
    const end = nextRow(start);
    rows.push({
      text: text.slice(start, end).replace(/\r?\n$/, ''),
      offset: page.offset + start,
      line: continued ? undefined : line,
    });
    continued = text[end - 1] !== '\n';
    if (!continued) line++;
    start = end;
  }
  return rows;
}

interface Layout {
  columns: number;
  starts: { offset: number; line: number }[];
  totalRows: number;
  totalLines: number;
}

/** A text of any size that can be read by the page and searched. It remembers only where each page starts. */
export class PagedText {
  readonly text: string;
  #layout?: Layout;
  #search?: { query: string; offsets: number[] };

  constructor(text: string) {
    this.text = text;
  }

  page(columns: number, index: number): TextPage {
    const { starts, totalRows, totalLines } = this.#layOut(columns);
    const { offset, line } = starts[index] ?? { offset: this.text.length, line: totalLines };
    const text = this.text.slice(offset, starts[index + 1]?.offset);
    const before = this.text.slice(Math.max(0, offset - CONTEXT_LENGTH), offset);
    const after = this.text.slice(offset + text.length, offset + text.length + CONTEXT_LENGTH);
    const continued = offset > 0 && !before.endsWith('\n');
    return { text, before, after, offset, line, continued, totalRows, totalLines };
  }

  /** One match, ignoring case. `index` wraps around at both ends. */
  find(columns: number, query: string, index: number): TextMatch {
    const offsets = this.#matches(query);
    const count = offsets.length;
    const wrapped = count && ((index % count) + count) % count;
    const offset = offsets[wrapped] ?? 0;
    const page = this.#layOut(columns).starts.findLastIndex((start) => start.offset <= offset);
    const row = rowsOf(this.page(columns, page), columns).findLastIndex((each) => each.offset <= offset);
    return { count, index: wrapped, offset, row: page * PAGE_ROWS + row };
  }

  #matches(query: string): number[] {
    if (this.#search?.query === query) return this.#search.offsets;
    const offsets: number[] = [];
    for (const match of this.text.matchAll(new RegExp(literalPattern(query), 'gi'))) {
      if (offsets.push(match.index) === MOST_MATCHES) break;
    }
    this.#search = { query, offsets };
    return offsets;
  }

  #layOut(columns: number): Layout {
    if (this.#layout?.columns === columns) return this.#layout;
    const { text } = this;
    const nextRow = rowBreaker(text, columns, WIDE.test(text));
    const starts: Layout['starts'] = [];
    let totalRows = 0;
    let line = 0;
    for (let offset = 0; offset < text.length; offset = nextRow(offset)) {
      if (offset === 0 || text.charCodeAt(offset - 1) === 10) line++;
      if (totalRows++ % PAGE_ROWS === 0) starts.push({ offset, line });
    }
    this.#layout = { columns, starts, totalRows, totalLines: line };
    return this.#layout;
  }
}
