import { termsOf } from '../words/words';
import type { Filling } from './filling';
import { ACTIONS } from './grammar';
import { isColon, isLiteral } from './tokens';
import { closeness, type ToolProfile } from './tool-profile';
import type { Wish } from './wish';

/** Whether the words name what the tool is about. A verb is not enough, unless it is the tool's whole name. */
function namesSubject({ nameTerms, summaryTerms, verb = '' }: ToolProfile, terms: string[]): boolean {
  const nouns = [
    ...nameTerms.filter((term) => ACTIONS.get(term) !== 'read'),
    ...summaryTerms.filter((term) => !ACTIONS.has(term)),
  ];
  const subjects = nouns.filter((term) => !closeness(term, [verb, 'list']));
  return terms.some((term) => closeness(term, subjects) > 0 || (nameTerms.length === 1 && nameTerms[0] === term));
}

/** A question, or a request with no verb, wants a tool that only reads. Undefined rules the tool out. */
function agreement(tool: ToolProfile, { verb = '', action, question }: Wish): number | undefined {
  const reads = tool.action === 'read' || !tool.action;
  if (question) return reads ? 0.5 : -2;
  if (!action) return reads ? 0.3 : 0;
  const verbFits = closeness(verb, [...tool.nameTerms, ...tool.summaryTerms]) > 0;
  const conflicts = action !== tool.action && !verbFits && (tool.action || action === 'delete');
  return conflicts ? undefined : Number(verbFits) * 0.5 + Number(action === tool.action) * 0.3;
}

/** The share of the tool's name that the words spell out. */
function nameCoverage(tool: ToolProfile, terms: string[]): number {
  const telling = tool.nameTerms.filter((term) => term !== 'get' && !termsOf(tool.server).includes(term));
  return telling.length ? telling.reduce((sum, term) => sum + closeness(term, terms), 0) / telling.length : 0.5;
}

/** How well the words suit the tool. Zero if they do not name what it is about, or ask for another kind of action. */
export function wordScore(tool: ToolProfile, wish: Wish): number {
  const { terms } = wish;
  const agrees = agreement(tool, wish);
  if (agrees === undefined || !namesSubject(tool, terms)) return 0;
  const fieldTerms = tool.fields.flatMap((field) => [...field.nameTerms, ...termsOf(field.options.join(' '))]);
  const matched = terms.reduce((sum, term, at) => {
    const best = Math.max(
      closeness(term, tool.nameTerms),
      0.6 * closeness(term, tool.summaryTerms),
      0.4 * closeness(term, fieldTerms),
    );
    // Later words are more often values than the request.
    return sum + best / (1 + at * 0.15);
  }, 0);
  const deprecated = /\bdeprecated\b/i.test(tool.description) ? 1 : 0;
  return Math.max(0, matched + 1.5 * nameCoverage(tool, terms) + agrees - deprecated);
}

/** Arguments that fit speak for a tool, and values that it has no place for speak against it. */
export function fitScore(filling: Filling): number {
  const { tokens } = filling.clause;
  const colon = tokens.findIndex(isColon);
  const values = tokens.filter(
    (token, at) => (isLiteral(token) && token.kind !== 'code') || (colon > 0 && at === colon + 1),
  );
  const unused = values.filter(filling.isFree).length;
  return (
    0.4 * Math.min(2, values.length - unused) -
    0.6 * Math.min(2, unused) -
    0.3 * Math.min(2, filling.missing.length) -
    (filling.repeats ? 0.5 : 0)
  );
}
