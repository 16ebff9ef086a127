import { expect, test } from 'vitest';
import { textReport } from './reports';

const rows = (word, length) => Array.from({ length }, (_, index) => `${word} ${index}`).join('\n');

function reportOf(expected, actual) {
  const failures = [{ summary: { en: 'The result differs.', zh: '' }, expected, actual }];
  const steps = [{ server: 's', name: 'search', status: 'failed', failures }];
  return textReport([{ name: 't', file: 't.yaml', status: 'failed', ms: 1, steps, failures: [] }]);
}

test('a long difference is shown by its start and its end, and a short one whole', () => {
  const long = reportOf(rows('old', 300), rows('new', 300));
  expect(long.split('\n').length).toBeLessThan(110);
  expect(long).toMatch(/-old 0\n.*-old 49\n\s+\[500 lines were left out\. --json has .*\+new 250\n.*\+new 299\n/s);
  expect(reportOf(rows('old', 50), rows('new', 50))).not.toContain('left out');
});
