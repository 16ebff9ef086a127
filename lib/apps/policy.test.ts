import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDomains, viewPolicy } from './policy';

const policyOf = (csp) => viewPolicy(readDomains(csp, [4747]).domains, ['http://127.0.0.1:4747']);
const directives = (policy) => policy.split(/[;,]/).map((directive) => directive.trim().split(/\s/)[0]);

test('hosts are taken as servers write them', () => {
  const connectDomains = ['https://api.test', 'wss://*.live.test:8443', 'cdn.test/lib/', 'http://localhost:5173'];
  const { domains, refused } = readDomains({ connectDomains, frameDomains: 'https://video.test' }, [4747]);
  expect(domains.connectDomains).toEqual(connectDomains.with(2, 'https://cdn.test/lib/'));
  expect(domains.frameDomains).toEqual(['https://video.test']);
  expect(refused).toEqual([]);
});

test.each([
  '*',
  'http:',
  "'self'",
  'https://*',
  'http://127.0.0.1:*',
  'http://localhost:4747',
  'ws://any.test:04747/api/',
  'https://a.test; sandbox allow-same-origin',
  'https://a.test *',
  'https://a.test\n',
  { host: 'a.test' },
])('%j opens nothing', (entry) => {
  const { domains, refused } = readDomains({ connectDomains: [entry] }, [4747]);
  expect(domains.connectDomains).toEqual([]);
  expect(refused).toEqual([JSON.stringify(entry)]);
});

test('no resource adds a directive', () => {
  const entry = fc.string({ unit: fc.constantFrom('https://', 'a.test', '/', ';', ',', ' ', '\t', 'sandbox') });
  const check = fc.property(fc.array(entry), (list) => {
    const policy = policyOf({ connectDomains: list, resourceDomains: list, frameDomains: list, baseUriDomains: list });
    expect(directives(policy)).toEqual(directives(policyOf(undefined)));
  });
  fc.assert(check, { seed: 1 });
});
