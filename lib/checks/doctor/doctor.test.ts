import { expect, test } from 'vitest';
import { exampleServer, fixtureServer, publishedServer } from '../../testing/project';
import { testProject } from '../../testing/workspace';

async function doctor(servers, ...args) {
  const project = testProject();
  const { code, stdout } = await project.run(['doctor', ...args, '--json', '--config', project.writeServers(servers)]);
  // A busy machine makes any server slow.
  return { code, findings: JSON.parse(stdout).findings.filter((finding) => finding.code !== 'slow_start') };
}

test('names each fault with its tool, its severity and a fix', async () => {
  const { code, findings } = await doctor(
    { unwell: fixtureServer('unwell'), other: { command: 'not-started' } },
    'unwell',
  );
  expect(code).toBe(1);
  expect(findings.map(({ severity, code, tool = '' }) => `${severity} ${code} ${tool}`.trim())).toEqual([
    'error hidden_characters sneaky',
    'error broken_reference dangling',
    'error spec_violation hinted',
    'warning stray_stdout',
    'warning tool_name has space',
    'warning model_name files.read',
    'warning missing_description silent',
    'warning similar_description find',
    'warning model_root_union either',
    'warning model_property_name odd_keys',
    'warning undefined_required typo',
    'warning model_keywords dated',
    'warning costly_definition huge',
    'info missing_parameter_description bare',
  ]);
  expect(findings.find(({ tool }) => tool === 'dated').message).toContain('(type, nullable)');
  expect(findings.filter(({ fix }) => !fix)).toEqual([]);
});

test('finds nothing in the examples, and no error in published servers', async () => {
  expect(await doctor({ weather: exampleServer('weather'), todo: exampleServer('todo') })).toEqual({
    code: 0,
    findings: [],
  });
  expect((await doctor({ everything: publishedServer('everything'), memory: publishedServer('memory') })).code).toBe(0);
});

test('a server that does not start is an error', async () => {
  const { code, findings } = await doctor({ gone: { command: 'no-such-command-here' } });
  expect([code, findings]).toMatchObject([
    1,
    [{ server: 'gone', severity: 'error', message: expect.stringContaining('no-such-command-here') }],
  ]);
});
