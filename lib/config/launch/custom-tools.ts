import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ServerEntry } from '../../contract/servers/config';
import { packageRoot } from '../paths';
import { freeName } from '../transfer/server-names';
import { fingerprintOf } from './digest';

const ENDING = '.tools.ts';

const STARTER = `// Custom tools: they appear as a server, and reload when you save.
// Plugboard lends both imports, so there is nothing to install.
import { createSdkMcpServer, tool } from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';

const countWords = tool(
  'count_words',
  'Count the words in a text.',
  { text: z.string().describe('The text to count.') },
  async ({ text }) => {
    const words = text.split(/\\s+/).filter(Boolean);
    return { content: [{ type: 'text', text: \`\${words.length} words\` }] };
  },
);

export default createSdkMcpServer({ name: 'custom', tools: [countWords] });
`;

export function isToolsFile(path: string): boolean {
  return path.endsWith(ENDING);
}

export interface ToolsFile {
  name: string;
  file: string;
  entry: ServerEntry;
  fingerprint: string;
}

function toolsFile(projectDir: string, name: string): ToolsFile {
  const file = join(projectDir, name + ENDING);
  return {
    name,
    file,
    entry: { command: process.execPath, args: [join(packageRoot, 'bin/plugboard.mjs'), 'tools', file] },
    fingerprint: fingerprintOf({ tools: name + ENDING }),
  };
}

/** Each `NAME.tools.ts` at the top of the project. */
export function findToolsFiles(projectDir: string): ToolsFile[] {
  return (existsSync(projectDir) ? readdirSync(projectDir) : [])
    .filter((name) => isToolsFile(name) && !name.startsWith('.'))
    .sort()
    .map((name) => toolsFile(projectDir, name.slice(0, -ENDING.length)));
}

export function writeStarter(projectDir: string, serverNames: string[]): ToolsFile {
  const name = freeName(
    'custom',
    (candidate) => serverNames.includes(candidate) || existsSync(join(projectDir, candidate + ENDING)),
  );
  const created = toolsFile(projectDir, name);
  writeFileSync(created.file, STARTER, { flag: 'wx' });
  return created;
}
