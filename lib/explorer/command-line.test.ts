import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isPosix } from '../testing/platform';
import { plugboardCommand } from './command-line';

const call = (operands, args, shell) => plugboardCommand({ command: 'call', operands, args, options: {} }, shell);

if (isPosix) {
  test('a real shell hands over every word as it was', () => {
    const word = fc.string({ unit: fc.constantFrom(...'ab \'"\\$`!*?~;&|<>(){}#=文’'), maxLength: 8 });
    const cases = fc.sample(fc.tuple(word, word, word), { seed: 5, numRuns: 200 });
    const lines = cases.map(([server, tool, text]) => call([server, tool], JSON.stringify({ text }), 'posix'));
    const printed = execFileSync('sh', { input: `plugboard() { printf '%s\\n' "$@"; }\n${lines.join('\n')}` });
    const words = cases.flatMap(([server, tool, text]) => ['call', server, tool, '--args', JSON.stringify({ text })]);
    expect(String(printed).split('\n').slice(0, -1)).toEqual(words);
  });
}

test('PowerShell gets its own quotes, curly ones included', () => {
  expect(call(['my docs', 'echo'], `{"a":"it's ’$x"}`, 'powershell')).toBe(
    `plugboard call 'my docs' echo --args '{"a":"it''s ’’$x"}'`,
  );
});

test('a name that looks like an option stays a name', () => {
  expect(call(['--json', 'echo'], '[]', 'posix')).toBe("plugboard call --args '[]' -- --json echo");
});

test('no control character reaches the terminal', () => {
  expect(call(['a', 'b'], '"\u009b"', 'posix')).toBe(`plugboard call a b --args '"\\u009b"'`);
  expect(() => call(['a', 'b\u001b'], undefined, 'posix')).toThrow(/control character/);
});
