import { expect, test } from 'vitest';
import { asJson, BY_HAND, draftOf, resultOf } from './sampling-answer';

test('an answer by hand is the same as text and as JSON, and none is sent empty', () => {
  const draft = { ...BY_HAND, text: 'Paris' };
  expect(resultOf(draft)).toEqual({
    role: 'assistant',
    model: 'human',
    stopReason: 'endTurn',
    content: { type: 'text', text: 'Paris' },
  });
  expect(resultOf(asJson(draft))).toEqual(resultOf(draft));
  expect(resultOf(BY_HAND)).toBeUndefined();
});

test("a model's tool call is reviewed whole and goes back unchanged", () => {
  const content = [
    { type: 'text', text: 'Looking.' },
    { type: 'tool_use', id: 'a', name: 'find', input: {} },
  ];
  const result = { role: 'assistant', model: 'm', stopReason: 'toolUse', content };
  expect(draftOf(result).as).toBe('json');
  expect(resultOf(draftOf(result))).toEqual(result);
});
