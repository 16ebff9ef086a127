import { expect, test } from 'vitest';
import { quirkyHttp, settled } from '../../testing/quirky';

test('a call whose connection is cut is said to have perhaps run', async () => {
  const server = await quirkyHttp({
    intercept: ({ socket }, _, body) => body.includes('tools/call') && socket.destroy(),
  });
  const { connection } = await settled({ url: server.url });
  await expect(connection.callTool('echo')).rejects.toThrow(/was cut before the answer.*may have run/s);
});
