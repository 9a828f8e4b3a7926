import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { writeZip } from '../../src/formats/zip-writer.ts';

// A browser's streams may take over the arrays that pass through them.
test('a photo that goes into two folders is whole in both', async () => {
  const photo = () => Uint8Array.from({ length: 200_000 }, (_, i) => i % 251);
  const input = photo();
  const zip = await writeZip(['a/1.jpg', 'b/1.jpg'].map((name) => ({ name, input })));
  expect(unzipSync(new Uint8Array(await zip.arrayBuffer()))).toEqual({ 'a/1.jpg': photo(), 'b/1.jpg': photo() });
});

test('a file that cannot be made stops the zip with its own message', async () => {
  function* files() {
    yield { name: '1.txt', input: 'one' };
    throw new Error('The second photo was moved.');
  }
  await expect(writeZip(files())).rejects.toThrow('The second photo was moved.');
});

test('so does a file that has gone from the disk', async () => {
  const folder = await navigator.storage.getDirectory();
  const handle = await folder.getFileHandle('gone.jpg', { create: true });
  await new Blob(['photo']).stream().pipeTo(await handle.createWritable());
  const input = await handle.getFile();
  await folder.removeEntry('gone.jpg');
  const { message } = await input
    .stream()
    .getReader()
    .read()
    .catch((error) => error);
  await expect(writeZip([{ name: '1.jpg', input }])).rejects.toThrow(message);
});
