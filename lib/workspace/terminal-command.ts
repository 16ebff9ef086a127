import { PlugboardError } from '../contract/errors';
import { type Invocation, plugboardCommand } from '../explorer/command-line';
import { messages } from '../explorer/messages';
import { defaultDataDir } from '../store/data-dir';
import type { Workspace } from './workspace';

/** A command for this machine's terminal that works on the same project, config and data as the page. */
export function terminalCommand(
  { projectDir, configFile, dataDir, config }: Workspace,
  invocation: Omit<Invocation, 'options'> & Partial<Invocation>,
  servers: string[],
) {
  const unsaved = config.snapshot().servers.find((server) => server.unsaved && servers.includes(server.name));
  if (unsaved) throw new PlugboardError('conflict', messages.unsavedServer(unsaved.name));
  const options = {
    ...invocation.options,
    project: projectDir,
    config: configFile,
    'data-dir': dataDir === defaultDataDir() ? undefined : dataDir,
  };
  return plugboardCommand({ ...invocation, options }, process.platform === 'win32' ? 'powershell' : 'posix');
}
