import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** Starts `plugboard serve` from the production build in a project from `createProject`. */
export async function startServing(project, { args = [], env = {}, port = 0, bin = undefined } = {}) {
  const child = project.spawn(['serve', '--no-open', '--port', String(port), ...args], env, bin);
  let stderr = '';
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  const exited = once(child, 'exit');
  const [address] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    exited.then(([code]) => Promise.reject(new Error(`serve exited with ${code}: ${stderr}`))),
  ]);
  const url = new URL(address);
  const token = new URLSearchParams(url.hash.slice(1)).get('token');

  const request = (path, body) =>
    fetch(url.origin + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });

  return {
    address,
    origin: url.origin,
    port: Number(url.port),
    token,
    pid: child.pid,
    stderr: () => stderr,
    /** A request with the token: a POST if it has a body. */
    request,
    json: async (path, body) => (await request(path, body)).json(),
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
