import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import getPort, { portNumbers } from 'get-port';

export const HOST = '127.0.0.1';
const DEFAULT_PORT = 4747;

export async function choosePort(wanted: number | undefined): Promise<number> {
  const port = await getPort({ host: HOST, port: wanted ?? portNumbers(DEFAULT_PORT, DEFAULT_PORT + 100) });
  if (wanted && port !== wanted) throw new Error(`Port ${wanted} is in use. Choose another, or leave out --port.`);
  return port;
}

/** Next's server gives no sign when it has started, so this knocks until it answers. */
export async function listening(port: number): Promise<void> {
  for (;;) {
    const socket = connect(port, HOST);
    try {
      await once(socket, 'connect');
      return;
    } catch {
      await pause(5);
    } finally {
      socket.destroy();
    }
  }
}
