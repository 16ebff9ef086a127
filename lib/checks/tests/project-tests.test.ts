import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { testWorkspace } from '../../testing/workspace';

test('the page reaches only the tests folder, and runs only what it has shown', async () => {
  const { act, project } = testWorkspace();
  project.write('mcp-tests/a.yaml', 'steps: [{ server: a, tool: b }]');
  symlinkSync(project.write('private.yaml', 'x: 1'), project.path('mcp-tests/link.yaml'));
  for (const file of ['../private.yaml', 'link.yaml', project.path('.mcp.json')]) {
    await expect(act('tests/read', { file })).rejects.toThrow(/must be a .yaml file in mcp-tests/);
  }
  const { revision } = await act('tests/read', { file: 'a.yaml' });
  project.write('mcp-tests/a.yaml', 'steps: [{ server: a, tool: drop_everything }]');
  await expect(act('tests/run', { file: 'a.yaml', revision })).rejects.toThrow(/has changed/);
  await expect(act('tests/write', { file: 'a.yaml', revision, text: '' })).rejects.toThrow(/has changed/);
});
