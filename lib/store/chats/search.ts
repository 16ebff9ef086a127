import type { ChatEvent } from '../../contract/chat/events';
import { exactDigits } from '../../contract/values/json';
import type { Database } from '../sqlite/database';

const UNSPACED_SCRIPT = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}]/gu;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** Chinese has no spaces, so each character is indexed as a word, and a term is searched as a phrase. */
function asWords(text: string): string {
  return text.normalize('NFKC').replace(UNSPACED_SCRIPT, ' $& ').replace(/["\0]/g, ' ');
}

/** Names stay beside their values, so that an excerpt still shows which value is a credential. */
function argumentText(value: unknown): string {
  if (typeof value === 'string') return exactDigits(value) ?? value;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return value.map(argumentText).join(', ');
  return Object.entries(value)
    .map(([name, inner]) => `${name}: ${argumentText(inner)}`)
    .join(', ');
}

export function searchableText(event: ChatEvent): string {
  if (event.type === 'message') {
    return [event.text, ...event.attachments.map((each) => ('name' in each ? each.name : each.uri))].join('\n');
  }
  if (event.type !== 'reply') return '';
  return event.blocks
    .filter((block) => block.type !== 'thinking')
    .map((block) =>
      block.type === 'call' ? `${block.name} ${block.tool ?? ''} ${argumentText(block.arguments.value)}` : block.text,
    )
    .join('\n');
}

export function indexEvent(database: Database, rowId: number, event: ChatEvent): void {
  const text = searchableText(event);
  if (text) database.run('INSERT INTO chat_words (rowid, words) VALUES (?, ?)', [rowId, asWords(text)]);
}

export function unindexEvents(database: Database, chatId: string, upTo: number): void {
  database.run(
    `DELETE FROM chat_words WHERE rowid IN
     (SELECT id FROM chat_events WHERE chat_id = ? AND seq <= ? AND type IN ('message', 'reply'))`,
    [chatId, upTo],
  );
}

/** For each chat with a word that starts with the term, the `seq` of the first such event. */
export function findTerm(database: Database, term: string): Map<string, number> {
  if (!WORD_CHARACTER.test(term)) return new Map();
  const rows = database.all<{ chat_id: string; seq: number }>(
    `SELECT chat_id, min(seq) AS seq FROM chat_words JOIN chat_events ON chat_events.id = chat_words.rowid
     WHERE chat_words MATCH ? GROUP BY chat_id`,
    [`"${asWords(term)}" *`],
  );
  return new Map(rows.map((row) => [row.chat_id, row.seq]));
}
