/** Runs the Agent SDK program from Get code, which starts the real Claude Code, in a copy of its project. */
import { checkProgram } from '../../lib/testing/programs';
import type { Installed } from './install';
import { startModelApi } from './model-apis';

/** Claude Code uses beta fields of the API, which the strict stand-in refuses. */
async function startApi(script) {
  const { url, seen, close } = await startModelApi('claude-code', (tools) => [
    script(tools.map(({ name, inputSchema }) => ({ name, input_schema: inputSchema }))).map(([name, input]) => ({
      tool: { name },
      arguments: input,
    })),
  ]);
  const env = { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'stand-in-key-0123456789' };
  return { env, refusals: [], lastRequest: () => seen.last, lastHeaders: () => seen.headers, close };
}

/** Gives what went otherwise than it should. */
export function checkAgentProgram({ modules }: Installed): Promise<string[]> {
  return checkProgram('agent-sdk', { modules: [modules], startApi }).then(
    () => [],
    (error) => [error.stack],
  );
}
