import { expect, test, vi } from 'vitest';
import { zipOf } from '../zips.ts';
import { toyFiles, toyImage, toyProject } from './toy-project.ts';

const paths = async (toy) => (await toy.rows()).map(([path]) => path).sort();
const reasons = async (toy) =>
  Object.fromEntries((await toy.importReport()).skipped.map(({ path, reason }) => [path, reason]));

test('bad files are listed with their reasons, system files are not, and neither stops the rest', async () => {
  const huge = Buffer.from('GIF89a\xff\xff\xff\xff', 'latin1');
  const system = Object.fromEntries(
    ['.DS_Store', 'a/Thumbs.db', '__MACOSX/a/._1.gif', '.git/x'].map((path) => [path, 'x']),
  );
  const toy = await (
    await toyProject()
  ).drop({
    ...system,
    'a/1.gif': toyImage(0, 1),
    'b/copy.gif': toyImage(0, 1),
    'notes.txt': 'no image here at all',
    'empty.png': '',
    'huge.gif': huge,
    'long.gif': Buffer.from('GIF89a\xff\xff\x01\x00', 'latin1'),
    'broken.zip': 'not a zip',
    'good.ZIP': await zipOf({ 'c/2.gif': toyImage(0, 2), 'inner.zip': await zipOf({}), '._2.gif': 'x' }),
  });
  expect(await paths(toy)).toEqual(['a/1.gif', 'b/copy.gif', 'good.ZIP/c/2.gif']);
  expect((await toy.overview()).images).toBe(2);
  expect(await reasons(toy)).toEqual({
    'b/copy.gif': 'Duplicate of a/1.gif',
    'notes.txt': expect.stringMatching(/Not a JPEG/),
    'empty.png': 'The file is empty',
    'huge.gif': expect.stringMatching(/over the limit of 150 megapixels/),
    'long.gif': expect.stringMatching(/32767 a side/),
    'broken.zip': expect.stringMatching(/Not a zip/),
  });
});

test('a zip and its unpacked folder give the same ids, so dropping both adds nothing', async () => {
  const files = { ...toyFiles([3, 2]), ['é/x.gif'.normalize('NFD')]: toyImage(0, 9), 'copy.gif': toyImage(0, 9) };
  const toy = await (await toyProject()).drop({ 'set.zip': await zipOf(files) }, '');
  await toy.drop(files, 'set/');
  expect(await paths(toy)).toEqual(
    Object.keys(files)
      .map((path) => path.normalize('NFC'))
      .sort(),
  );
  expect((await toy.importReport()).alreadyThere).toBe(7);
});

test('several folders dropped together keep their names', async () => {
  const toy = await (await toyProject()).drop(toyFiles([1, 1]), '');
  expect(await paths(toy)).toEqual(['kind0/0.gif', 'kind1/0.gif']);
});

test('a known path with new bytes is a new image, told apart by its source', async () => {
  const toy = await (await toyProject()).drop({ '1.gif': toyImage(0, 1) }, 'monday/');
  await toy.drop({ '1.gif': toyImage(0, 2) }, 'tuesday/');
  expect((await toy.rows()).map((row) => [row[0], row[4]])).toEqual([
    ['monday/1.gif', 'monday'],
    ['tuesday/1.gif', 'tuesday'],
  ]);
});

test('a file that is repaired and dropped again leaves the list of skipped ones', async () => {
  const toy = await (await toyProject()).drop({ '1.gif': '', '2.gif': '' });
  await toy.drop({ '1.gif': toyImage(0, 1) });
  expect(Object.keys(await reasons(toy))).toEqual(['2.gif']);
});

test('only added images are embedded', async () => {
  const toy = await (await (await toyProject()).drop(toyFiles([30]))).reload();
  await toy.drop(toyFiles([40]));
  expect(toy.machine.embedded).toBe(10);
});

/** Pauses the import as its first pack is decoded, so that it stops part of the way. */
async function interrupted(files, top) {
  const toy = await toyProject();
  const { inspect } = toy.machine;
  toy.machine.inspect = (...rest) => toy.pause('import').then(() => inspect(...rest));
  await toy.give(files, top);
  await vi.waitFor(async () => expect((await toy.overview()).images).toBe(256), 10_000);
  return toy.reload();
}

test('a zip’s import carries on by itself after a reload', async () => {
  const files = toyFiles([700]);
  const toy = await interrupted({ 'set.zip': await zipOf(files, { level: 0 }) }, '');
  await toy.finished('import', 'embed');
  expect(await paths(toy)).toEqual(Object.keys(files).sort());
  expect(await toy.importReport()).toMatchObject({ skipped: [], interrupted: [], unmatched: [], alreadyThere: 0 });
  expect(await toy.project.imports.database.read.count('archives')).toBe(0);
});

test('a folder’s import says where it stopped, and finishes when the folder is dropped again', async () => {
  const toy = await interrupted(toyFiles([700]));
  expect((await toy.importReport()).interrupted).toMatchObject([{ source: 'drop', done: 256, total: 700 }]);
  await toy.drop(toyFiles([700]));
  expect(await toy.importReport()).toMatchObject({ skipped: [], interrupted: [], unmatched: [], alreadyThere: 256 });
  expect(await toy.overview()).toMatchObject({ images: 700, embedded: 700 });
});

test('embedding goes in random order, and after a failure carries on from what was stored', async () => {
  const toy = await toyProject();
  const { prepare } = toy.machine;
  toy.machine.prepare = (picture) =>
    toy.machine.embedded > 300 ? Promise.reject(new Error('Lost')) : prepare(picture);
  await expect(toy.drop(toyFiles([300, 300]))).rejects.toThrow('Lost');
  const { embedded, jobs } = await toy.overview();
  expect(jobs).toMatchObject([{ kind: 'embed', state: 'failed', detail: 'Lost' }]);
  const ofFirstFolder = [...Array(300).keys()].filter((image) => toy.project.features.space.has(image)).length;
  expect(Math.abs(ofFirstFolder / embedded - 0.5)).toBeLessThan(0.1);

  const reloaded = await toy.reload();
  await reloaded.finished('embed');
  expect(reloaded.machine.embedded).toBe(600 - embedded);
});

test('folders label only when asked, and never an image that lies in two of them', async () => {
  const toy = await (
    await toyProject()
  ).drop({ ...toyFiles([2, 2]), 'kind1/copy.gif': toyImage(0, 0), 'top.gif': toyImage(0, 5) });
  expect((await toy.overview()).sorted).toBe(0);
  expect(await toy.listFolders()).toEqual([
    { name: 'kind0', images: 1 },
    { name: 'kind1', images: 2 },
  ]);
  await toy.adoptFolders(['kind0']);
  expect((await toy.rows()).filter((row) => row[2])).toEqual([['kind0/1.gif', '1', 'kind0', 'false', 'drop']]);
});

test('the folders follow a later drop, even one that brings only a copy', async () => {
  const toy = await (await toyProject()).drop(toyFiles([2]));
  expect(await toy.listFolders()).toEqual([{ name: 'kind0', images: 2 }]);
  await toy.drop({ 'other/copy.gif': toyImage(0, 0) });
  expect(await toy.listFolders()).toEqual([{ name: 'kind0', images: 1 }]);
});

test('a table whose reading never ended is not read again until the person asks', async () => {
  const toy = await (await toyProject()).drop(toyFiles([1]));
  const reached = new Promise((resolve) => (toy.project.importTarget.attach = () => new Promise(resolve)));
  await toy.give({ 'labels.csv': 'image,label\n0.gif,egg' });
  await reached;

  const again = await (await toy.reload()).drop(toyFiles([1], 1));
  const { suspects, interrupted } = await again.importReport();
  expect(suspects).toEqual([{ source: 'drop', path: 'labels.csv' }]);
  expect(interrupted).toEqual([]);
  expect((await again.overview()).sorted).toBe(0);
  await again.retrySuspect(suspects[0]);
  await again.finished('import');
  expect((await again.overview()).sorted).toBe(1);
  expect((await again.importReport()).suspects).toEqual([]);
});

test('a zip that died on a huge image does not resume by itself, and can be left out', async () => {
  const toy = await toyProject();
  const reached = new Promise((resolve) => (toy.machine.inspect = () => new Promise(resolve)));
  const huge = Buffer.from('GIF89a\x00\x20\x00\x20 0 0', 'latin1');
  await toy.give({ 'a.zip': await zipOf({ 'huge.gif': huge }) }, '');
  await reached;

  const again = await toy.reload();
  expect(await again.overview()).toMatchObject({ images: 0, jobs: [] });
  await again.leaveOutSuspect((await again.importReport()).suspects[0]);
  const last = await again.reload();
  expect(await last.importReport()).toMatchObject({ suspects: [], interrupted: [] });
  expect(await last.overview()).toMatchObject({ images: 0, jobs: [] });
});

test('a table that unpacks to hundreds of times its size is refused unread', async () => {
  const zip = await zipOf({ 'a.csv': 'image,label' });
  zip.writeUInt32LE(1.9e9, zip.lastIndexOf('PK\x01\x02') + 24);
  const toy = await (await toyProject()).drop({ 'a.zip': zip }, '');
  expect((await toy.importReport()).skipped[0].reason).toMatch(/more than 200 times its size/);
});
