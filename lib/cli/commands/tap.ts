import { withScheme } from '../../contract/servers/http';
import { inFolder } from '../../tap/server-process';
import { tapStdio } from '../../tap/stdio-tap';
import type { TapOptions } from '../../tap/tapped-secrets';
import { UsageError } from '../command';
import { onInterrupt } from '../terminal';

interface Options extends TapOptions {
  serverCommand: string[];
  command?: string;
  url?: string;
  port?: number;
}

function remoteAddress(text: string): URL {
  const url = URL.canParse(withScheme(text)) ? new URL(withScheme(text)) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new UsageError('--url takes an http or https address.');
  if (url.username || url.password)
    throw new UsageError('The tap adds no credentials. Leave them out of --url, and give them to the client.');
  return url;
}

async function tapRemote(url: URL, port: number, options: TapOptions): Promise<void> {
  const { tapHttp } = await import('../../tap/http-tap');
  const tap = await tapHttp(url, port, options).catch((cause: NodeJS.ErrnoException) => {
    throw cause.code === 'EADDRINUSE' ? new Error(`Port ${port} is in use. Choose another.`, { cause }) : cause;
  });
  onInterrupt(() => void tap.close().finally(() => process.exit(0)));
  console.error(`The tap is listening. Give your client this address: ${tap.address}`);
}

export async function tap({ serverCommand, command: line, url, port, ...options }: Options): Promise<void> {
  if ([serverCommand[0], line, url].filter((way) => way !== undefined).length !== 1)
    throw new UsageError(
      'Give the server in one way: as a command after --, with --command, or with --url and --port.',
    );
  if ((url === undefined) !== (port === undefined)) throw new UsageError('--url and --port go together.');
  if (options.name?.trim() === '') throw new UsageError('--name is empty.');
  if (url !== undefined) {
    if (options.watch) throw new UsageError('--watch restarts a command, and cannot restart a server behind --url.');
    if (options.cwd !== undefined)
      throw new UsageError('--cwd is the folder of a command, and does not go with --url.');
    return tapRemote(remoteAddress(url), port ?? 0, options);
  }
  const [command, ...args] =
    line === undefined ? serverCommand : (await import('../../config/reading/read-command')).shellWords(line);
  if (!command) throw new UsageError("The server's command is empty.");
  if (options.watch)
    await (await import('../../tap/watch/watching-tap')).tapAndWatch({ command, args }, inFolder(options));
  else await tapStdio({ command, args }, inFolder(options));
}
