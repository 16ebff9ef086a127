import { expect, test } from 'vitest';
import { targetOf } from './plan';
import { SeenValues } from './seen-values';

function taking(name, field) {
  const inputSchema = { type: 'object', properties: { [field]: { type: 'string' } }, required: [field] };
  return targetOf({ name, inputSchema }, 1, []);
}

test.each([
  ['create_loan', { loan: 'L-1' }, 'loan', ['L-1']],
  ['create_loan', { loan: 'L-1' }, 'loan_id', ['L-1']],
  ['loanCreate', { member: 'M-1', loanId: 'L-1' }, 'loan', ['L-1']],
  ['create_book_loan', { book_loan: 'L-1' }, 'bookLoan', ['L-1']],
  ['create_loan', { id: 'L-1' }, 'loan', ['L-1']],
  ['create_loan', { id: 'L-1' }, 'loan_id', ['L-1']],
  ['create_loan', { loan: 'L-1', member: 'M-1' }, 'member', []],
  ['add_loan_to_member', { member: 'M-1' }, 'member', []],
  ['create_loan', { loan: 'Dune', loan_id: 'L-1' }, 'loan_id', ['L-1']],
  ['create_loan', { earlier_loan: 'L-0' }, 'loan', []],
  ['add_book', { book: 'B-1' }, 'book', []],
  ['add_label', { id: 'B-7' }, 'id', []],
  ['assign_new_job', { id: 'J-1' }, 'id', []],
  ['new_job', { id: 'J-1' }, 'id', ['J-1']],
  ['get_loan', { loan: 'L-1' }, 'loan', []],
])('after %s gives %j, a tool that deletes by %s is tried with %j', async (tool, structuredContent, field, values) => {
  const seen = new SeenValues();
  seen.note(await taking(tool, 'book'), { book: 'B-7' }, { content: [], structuredContent });
  expect(seen.startsFor(await taking('delete_it', field))).toEqual(values.map((value) => ({ [field]: value })));
});

test.each([false, true])(
  'two ids for one call reach a tool that deletes only if the plan says so: %s',
  async (creates) => {
    const seen = new SeenValues();
    const giving = (ticket) => ({ content: [], structuredContent: { ticket } });
    seen.noteRepeat({ ...(await taking('serve', 'desk')), creates }, {}, giving('T-1'), giving('T-2'));
    const deleting = await taking('delete_it', 'ticket');
    expect(seen.startsFor(deleting)).toEqual(creates ? [{ ticket: 'T-1' }] : []);
    expect(seen.makerOf('ticket', 'T-1', deleting.effect)).toBe(creates ? 'serve' : undefined);
    expect(seen.startsFor({ ...deleting, effect: 'reads' })).toEqual([{ ticket: 'T-1' }]);
  },
);
