import { spawnerFor } from '../mcp/stdio/process-tree';
import { preciseNow } from './recordings/writer';
import {
  endingEvent,
  exitAs,
  onClientGone,
  onSignals,
  type ServerCommand,
  ServerProcess,
  say,
  startRecording,
} from './server-process';
import type { TapOptions } from './tapped-secrets';

/** Stands between a client and its server. Each chunk is passed on as it is, and only then recorded. */
export async function tapStdio(command: ServerCommand, options: TapOptions): Promise<never> {
  const spawnServer = await spawnerFor(process.platform);
  let wasAskedToEnd = false;
  onSignals((signal, asksForEnd) => {
    wasAskedToEnd ||= asksForEnd;
    server.signal(signal);
  });
  const server = new ServerProcess(spawnServer, command);
  const { child } = server;
  const { stdin, stdout, stderr } = process;
  const recording = startRecording(options, command);

  for (const [channel, from, to] of [
    ['client', stdin, child.stdin],
    ['server', child.stdout, stdout],
    ['stderr', child.stderr, stderr],
  ] as const) {
    server.relay(from, to, (chunk) => {
      // Taken first, as the write may wake the other side, which then works while the tap waits for its turn.
      const arrivedAt = preciseNow();
      to.write(chunk);
      recording.add(channel, chunk, arrivedAt);
    });
  }
  stdin.on('end', () => child.stdin.end()).on('error', () => child.stdin.end());
  // The server then meets the broken pipe that it would have met without the tap.
  stdout.on('error', () => child.stdout.destroy());
  onClientGone(() => {
    wasAskedToEnd = true;
    void server.stop();
  });

  const ending = await server.ended;
  stdin.destroy();
  if (child.pid === undefined) say(ending.text.en);
  recording.event(endingEvent(ending, wasAskedToEnd));
  return exitAs(ending, recording);
}
