import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import getPort, { portNumbers } from 'get-port';

export const HOST = '127.0.0.1';
const DEFAULT_PORT = 4747;

function answers(port: number): Promise<boolean> {
  const socket = connect(port, HOST);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

export async function choosePort(wanted: number | undefined): Promise<number> {
  if (!wanted) return getPort({ host: HOST, port: wanted ?? portNumbers(DEFAULT_PORT, DEFAULT_PORT + 100) });
  // Not tried by listening: a script that waits for this port would take that moment for the start.
  if (await answers(wanted)) throw new Error(`Port ${wanted} is in use. Choose another, or leave out --port.`);
  return wanted;
}

/** Next's server gives no sign when it has started, so this knocks until it answers. */
export async function listening(port: number): Promise<void> {
  while (!(await answers(port))) await pause(5);
}
