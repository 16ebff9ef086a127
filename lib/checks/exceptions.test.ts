import { expect, test } from 'vitest';
import { unhandledException } from './exceptions';

const kindOf = (reply, more = {}) => unhandledException({ reply, isError: true, ...more })?.kind;

function messageOf(mistake) {
  try {
    mistake();
  } catch (error) {
    return error.message;
  }
}

test.each([
  () => undefined.id,
  () => (7).trim(),
  () => [...null],
  () => Object.keys(null),
  () => [].reduce((a, b) => a + b),
  () => 'x'.repeat(-1),
  () => new Array(-1),
  () => (1).toFixed(101),
  () => new Date('soon').toISOString(),
  () => JSON.parse(''),
  () => JSON.parse('{a'),
  () => JSON.parse('soon'),
  () => JSON.stringify(1n),
  () => BigInt(1.5),
  () => decodeURIComponent('100%'),
  () => btoa('你好'),
  () => atob('a'),
  () => Buffer.from(undefined),
  () => Buffer.alloc(-1),
])('knows what this runtime says of %s', (mistake) => {
  expect(kindOf(messageOf(mistake))).toBe('passed_on');
  expect(kindOf(`MCP error -32603: Error: ${messageOf(mistake)}`)).toBe('passed_on');
});

test('knows what fetch says of a text that is no URL', async () => {
  expect(kindOf(await fetch('soon').catch(({ message }) => message))).toBe('passed_on');
});

test.each([
  "Error executing tool find: 'NoneType' object has no attribute 'lower'",
  "Error executing tool find: 'status'",
  "Error calling tool 'mean': division by zero",
  "Error executing tool page: invalid literal for int() with base 10: ''",
  'list index out of range',
  'panic recovered in find tool handler: boom',
  'failed: runtime error: index out of range [3] with length 0',
  "An error occurred invoking 'find': Object reference not set to an instance of an object.",
  'Error invoking method: find\nCannot invoke "String.trim()" because "name" is null',
  'task 12 panicked with message "called `Option::unwrap()` on a `None` value"',
  "Could not list the issues: Cannot read properties of undefined (reading 'map')",
])('an exception: %s', (reply) => expect(kindOf(reply)).toBe('passed_on'));

test.each([
  'There is no issue ISS-9.',
  'Error executing tool find: No note is called "x".',
  "Error executing tool find: 'No note has that id'",
  "An error occurred invoking 'find': The name must not be empty.",
  'MCP error -32602: Input validation error: Invalid input: expected string, received undefined',
  "Input validation error: None is not of type 'string'",
  'json: cannot unmarshal string into Go struct field .limit of type int',
  'Failed to get job: error unmarshaling response: json: cannot unmarshal array into Go value of type types.Job',
  "Cannot parse argument 'x' for option '--page' as expected type 'System.Int32'.",
  'The filter must be JSON: Unexpected end of JSON input',
  'Division by zero is not allowed',
  'The variable rate is not defined',
  'Error: GITHUB_TOKEN is not defined',
  'Error: 404',
  'Item 5 is not in list',
  'sum is not a function that this calculator knows',
  "ENOENT: no such file or directory, open 'notes.txt'",
  'Internal error',
])('a refusal: %s', (reply) => expect(kindOf(reply)).toBeUndefined());

test('a refusal stays one when it repeats the input, or when the SDK logs its stack', () => {
  const query = 'x.map is not a function';
  expect(kindOf(`Nothing matches ${query}`, { arguments: { query } })).toBeUndefined();
  expect(kindOf("name 'rate' is not defined", { arguments: { formula: '2 * rate' } })).toBeUndefined();
  const stderr = [
    'Traceback (most recent call last):',
    "TypeError: 'NoneType' object is not iterable",
    'ValueError: Give a list.',
  ];
  expect(kindOf("Error calling tool 'sum': Give a list.", { stderr })).toBeUndefined();
});

test('finds the exception on stderr when the reply gives no reason, or never comes', () => {
  const stderr = ['Traceback (most recent call last):', "KeyError: 'id'", 'UnexpectedToolError: Error executing tool'];
  expect(unhandledException({ reply: 'Error executing tool find', isError: true, stderr })).toEqual({
    kind: 'withheld',
    line: "KeyError: 'id'",
  });
  expect(kindOf("An error occurred invoking 'find'.")).toBe('withheld');
  expect(kindOf('Internal error', { stderr: ['TypeError: rows.map is not a function'] })).toBe('withheld');
  expect(kindOf(undefined, { stderr: ["thread 'tokio-runtime-worker' panicked at src/main.rs:9:5:"] })).toBe(
    'withheld',
  );
  expect(kindOf(undefined, { stderr: ['Listening'] })).toBeUndefined();
});

test('only suspects one in a success, or behind a stack', () => {
  const said = "Cannot read properties of null (reading 'id')";
  expect(kindOf(`Error: ${said}`, { isError: false })).toBe('suspected');
  expect(kindOf(`Ticket 7: ${said}`, { isError: false })).toBeUndefined();
  expect(
    kindOf("The requested operation requires an element of type 'String', but the target element has type 'Number'."),
  ).toBe('suspected');
  expect(kindOf('division by zero')).toBe('suspected');
  expect(kindOf('Error: No such issue\n    at find (/app/server.js:10:9)')).toBe('suspected');
});
