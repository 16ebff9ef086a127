export interface Searchable {
  name: string;
  title?: string;
  server?: string;
  description?: string;
}

interface Folded {
  name: string;
  /** The name and the title. */
  label: string;
  all: string;
}

/** Long enough for the list to be drawn first. */
const PREPARE_AFTER_MS = 40;
const PREPARED_AT_ONCE = 1000;
const foldedByEntry = new WeakMap<Searchable, Folded>();

/** Case, full-width letters and the way that words are joined make no difference. */
function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/[_-]/g, ' ');
}

function folded(entry: Searchable): Folded {
  let known = foldedByEntry.get(entry);
  if (!known) {
    const name = fold(entry.name);
    const label = `${name}\n${fold(entry.title ?? '')}`;
    known = { name, label, all: `${label}\n${fold(`${entry.server ?? ''}\n${entry.description ?? ''}`)}` };
    foldedByEntry.set(entry, known);
  }
  return known;
}

/** Does the work of the first search ahead of it, a little at a time. Returns a function that stops it. */
export function prepareSearch(entries: readonly Searchable[]): () => void {
  let timer = setTimeout(prepareFrom, PREPARE_AFTER_MS, 0);
  function prepareFrom(start: number): void {
    entries.slice(start, start + PREPARED_AT_ONCE).forEach(folded);
    if (start < entries.length) timer = setTimeout(prepareFrom, 0, start + PREPARED_AT_ONCE);
  }
  return () => clearTimeout(timer);
}

/**
 * The entries that hold every word of the query: exact names first, then names that begin with it, then other
 * matches in names and titles, then matches elsewhere. Ties keep their order. Pass the same objects each time.
 */
export function search<Entry extends Searchable>(entries: readonly Entry[], query: string): readonly Entry[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  if (words.length === 0) return entries;
  const phrase = words.join(' ');
  const [exact, leading, labelled, other]: [Entry[], Entry[], Entry[], Entry[]] = [[], [], [], []];
  for (const entry of entries) {
    const { name, label, all } = folded(entry);
    if (!words.every((word) => all.includes(word))) continue;
    if (name === phrase) exact.push(entry);
    else if (name.startsWith(phrase)) leading.push(entry);
    else if (words.every((word) => label.includes(word))) labelled.push(entry);
    else other.push(entry);
  }
  return exact.concat(leading, labelled, other);
}
