import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LONGEST_PIECE, splitBlocks } from './blocks';

const paragraph = `${'word '.repeat(50)}\n\n`;
const kinds = (text) => splitBlocks(text).blocks.map((block) => block.kind);

test('paragraphs, code and tables become blocks, and a list keeps its gaps and its code', () => {
  expect(kinds(`${paragraph}Two\n~~~js\na\n\nb\n~~~\n| a | b |\n| - | - |\n| 1 | 2 |\nEnd`)).toEqual([
    'prose',
    'prose',
    'code',
    'table',
    'prose',
  ]);
  expect(kinds(`1. ${paragraph}   ~~~sh\n   ls\n\n   ~~~\n\n2. Two\n`)).toEqual(['prose']);
});

test('a shorter fence inside code does not end it', () => {
  const [block] = splitBlocks('````md\n```js\na\n```\n````\n').blocks;
  expect(block.parts.join('')).toBe('```js\na\n```\n');
});

test('no piece is long, whatever the text, and nothing is lost', () => {
  for (const unit of ['word ', '字', '😀', '- item\n', '> quote\n', 'line\n']) {
    const text = `x${unit.repeat(20_000)}`;
    const pieces = splitBlocks(text).blocks.map((block) => block.text);
    expect(pieces.join('')).toBe(text);
    expect(pieces.every((piece) => piece.length <= LONGEST_PIECE && piece.isWellFormed())).toBe(true);
  }
});

test('text that arrives bit by bit is cut as if it had come at once', () => {
  const bits = ['\n', '\n\n', '\r\n', '```', '  ', '- ', '1. ', '| a | b |', '| - | - |', '# ', 'word '.repeat(150)];
  const arrivals = fc.array(fc.constantFrom(...bits), { maxLength: 60, size: 'max' });
  const property = fc.property(arrivals, (tokens) => {
    const grown = tokens.reduce((split, token) => splitBlocks(split.source + token, split), splitBlocks(''));
    expect(grown.blocks).toEqual(splitBlocks(tokens.join('')).blocks);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test('finished blocks stay the same objects', () => {
  const before = splitBlocks(paragraph.repeat(4));
  expect(splitBlocks(`${before.source} more`, before).blocks[1]).toBe(before.blocks[1]);
});
