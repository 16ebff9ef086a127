import { givenServer } from '../lib/testing/given';
import { toolUse } from '../lib/testing/stand-in';
import { expect, test } from './support/chat-fixtures';
import { reload } from './support/fixtures';

/** A silent WAV file: 8,000 samples a second, of one byte each. */
function silence(seconds) {
  const wav = Buffer.alloc(44 + seconds * 8000, 128);
  wav.write('RIFF....WAVEfmt ');
  wav.write('1000000001000100401f0000401f000001000800', 16, 'hex');
  wav.write('data', 36);
  wav.writeUInt32LE(wav.length - 8, 4);
  wav.writeUInt32LE(wav.length - 44, 40);
  return { type: 'audio', mimeType: 'audio/wav', data: wav.toString('base64') };
}

/** Drops files from the disk, as the system does. */
async function drop(target, files) {
  const session = await target.page().context().newCDPSession(target.page());
  await target.hover();
  const { x, y, width, height } = await target.boundingBox();
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, data, x: x + width / 2, y: y + height / 2 });
}

test('a dropped config, dropped and pasted files, and sounds and images in a result', async ({
  open,
  page,
  project,
  chat,
  model,
}) => {
  await open({ env: model.env });
  const picture = await page.screenshot({ clip: { x: 0, y: 0, width: 30, height: 20 } });
  const image = { type: 'image', mimeType: 'image/png', data: picture.toString('base64') };
  // The longer sound is over the size from which a value travels by reference.
  const content = [image, silence(1), silence(10), { ...silence(1), data: btoa('no sound') }];
  const tools = [{ name: 'record', description: 'Records', inputSchema: { type: 'object' } }];
  const { entry } = givenServer(project, { tools, results: { record: { content } } });

  await page.getByRole('button', { name: 'Add a server' }).first().click();
  const dialog = page.getByRole('dialog');
  const config = project.write('dropped.json', JSON.stringify({ mcpServers: { studio: entry } }));
  await drop(dialog.getByText('drop a file here'), [config]);
  await dialog.getByRole('button', { name: /^Add/ }).click();
  await expect(dialog).toHaveCount(0);
  await page.getByRole('link', { name: 'Chat', exact: true }).click();
  await chat.ready();

  const main = page.getByRole('main');
  await drop(main.getByText(/tools? from/), [project.path('..'), project.write('会议 记录.txt', '第一条笔记')]);
  await expect(page.getByRole('alert').filter({ hasText: /could not be read/ })).toBeVisible();
  await page.context().grantPermissions(['clipboard-write']);
  await chat.field.click();
  await page.evaluate((data) => {
    const blob = new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], { type: 'image/png' });
    return navigator.clipboard.write([new ClipboardItem({ 'image/png': blob })]);
  }, image.data);
  await chat.field.press('ControlOrMeta+v');
  await expect(main.getByRole('button', { name: /^Remove/ })).toHaveCount(2);

  model.reply(toolUse('mcp__studio__record'), 'Recorded.');
  await chat.send('Record this');
  await chat.approve('record');
  await expect(chat.transcript).toContainText('Recorded.');
  const [asked, , answered] = model.requests.at(-1).messages.map((message) => JSON.stringify(message));
  expect(asked).toContain('第一条笔记');
  expect(asked).toContain('"media_type":"image/png"');
  expect(answered).toContain(image.data);
  expect(answered).toContain('audio/wav');
  expect(answered).not.toContain(content[1].data);

  await reload(page);
  const card = chat.call('record', 'Done');
  await expect(card.getByRole('img', { name: 'Image from the server' })).toHaveJSProperty('naturalWidth', 30);
  const durations = () => card.locator('audio').evaluateAll((players) => players.map(({ duration }) => duration));
  await expect.poll(durations).toEqual([1, 10]);
  await expect(card).toContainText('cannot show this data');
});
