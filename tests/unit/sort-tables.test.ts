import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { writeMatrix } from '../../src/formats/npy.ts';
import { matrix } from '../../src/math/matrix.ts';
import { zipOf } from '../zips.ts';
import { toyFiles, toyImage, toyProject } from './toy-project.ts';

const fixture = (name) => readFileSync(`${import.meta.dirname}/../fixtures/tables/${name}`);
const labels = async (toy) => Object.fromEntries((await toy.rows()).map(([id, , label]) => [id, label]));
const reasons = async (toy) => (await toy.importReport()).skipped.map(({ reason }) => reason).join(' ');
const tsv = (...rows) => rows.map((row) => row.join('\t')).join('\n');

const HEADER = [
  'img_file_name',
  'img_rank',
  'object_id',
  'object_annotation_status',
  'object_annotation_category',
  'object_area',
];
const EXPORT = {
  's1/ecotaxa_s1.tsv': tsv(
    HEADER,
    HEADER.map(() => '[t]'),
    ['a-original.gif', 100, '001', 'validated', 'egg<other', 10],
    ['a.gif', 1, '001', 'validated', 'egg<other', 10],
    ['b.gif', 0, '002', 'predicted', 'Copepoda', 9],
    ['gone.gif', 0, '003', 'validated', 'Copepoda', 8],
  ),
  's1/a-original.gif': toyImage(1, 0),
  's1/a.gif': toyImage(0, 0),
  's1/b.gif': toyImage(0, 1),
  // The same file name and the same bytes, under another id, with no row of types.
  's2/ecotaxa_s2.tsv': tsv(HEADER, ['a.gif', 0, '004', 'Dubious', 'Copepoda', 100]),
  's2/a.gif': toyImage(0, 0),
};
const EXPORTED = { '001': 'egg<other', '002': '', '004': '' };

test('an EcoTaxa export gives ids, lowest ranks, validated labels, hints, and the objects that lack an image', async () => {
  const toy = await (
    await toyProject()
  ).drop({ 'outer.zip': await zipOf({ 'in_Images.zip': await zipOf(EXPORT) }) }, '');
  expect(await labels(toy)).toEqual(EXPORTED);
  expect(await (await toy.imageDetails(0)).blob.text()).toMatch(/ 0 0$/);
  expect(await toy.importReport()).toMatchObject({ skipped: [], unmatched: [{ objects: 1, ids: ['003'] }] });

  expect(await toy.countHints()).toBe(2);
  await toy.proposeHints();
  expect(await toy.nextCandidate()).toMatchObject({ hint: 'Copepoda', images: { length: 2 } });

  const later = await (await toy.reload()).drop({ 'gone.gif': toyImage(0, 7) });
  expect(await labels(later)).toEqual({ ...EXPORTED, '003': 'Copepoda' });
  expect((await later.importReport()).unmatched).toEqual([]);
});

test('known objects, dropped again, update their metadata and never undo the person’s work', async () => {
  const toy = await (await toyProject()).drop(EXPORT);
  await toy.moveImages({ selected: [1], seen: [1], clicks: 1 }, undefined, 'mine');
  const newer = tsv(
    HEADER,
    ['a.gif', 0, '001', 'validated', 'egg', 500],
    ['b.gif', 0, '002', 'validated', 'theirs', 9],
  );
  await toy.drop({ ...EXPORT, 's1/ecotaxa_s1.tsv': newer, 's1/a-original.gif': toyImage(0, 1) });
  expect(await labels(toy)).toMatchObject({ '001': 'egg', '002': 'mine' });
  expect((await toy.overview()).images).toBe(3);
  expect(await reasons(toy)).toMatch(/own decision was kept for 1/);
  const order = { field: 'column:object_area', descending: true };
  expect([...(await toy.listImages({ status: 'all', order }))]).toEqual([0, 2, 1]);
  const conditions = [
    { field: 'column:object_area', most: 100 },
    { field: 'label', text: 'MIN' },
  ];
  expect([...(await toy.listImages({ status: 'seen', conditions }))]).toEqual([1]);
});

test('a table that comes after its images gives them their ids, and then the whole export adds nothing', async () => {
  const files = { 'x/a.gif': toyImage(0, 0), 'x/b.gif': toyImage(0, 1) };
  const index = { 'index.csv': 'object_id,path\n9,x/a.gif\n10,x/b.gif' };
  const toy = await (await (await toyProject()).drop(files)).drop(index, '');
  await toy.drop({ ...files, ...index });
  expect(await labels(toy)).toEqual({ 9: '', 10: '' });
});

const CLEAN = 'object_id,label\n007,Copepoda\n12345678901234,=1+1\n';

test.each([
  ['labels.csv', CLEAN],
  ['labels.tsv.gz', gzipSync(CLEAN.replaceAll(',', '\t'))],
  ['labels.xlsx', fixture('labels.xlsx')],
  [
    'typed.csv',
    "\uFEFFHaul 4;\r\n\r\nCLASS;File name\r\n Copepoda ;007.GIF\r\n;\r\n'=1+1;C:\\data\\a\\12345678901234.gif\r\n",
  ],
])('%s labels the images, and ids stay text', async (name, content) => {
  const images = { 'a/007.gif': toyImage(0, 0), 'a/7.gif': toyImage(0, 1), 'a/12345678901234.gif': toyImage(0, 2) };
  const toy = await (await toyProject()).drop({ ...images, [name]: content });
  expect(await labels(toy)).toEqual({ 'a/007.gif': 'Copepoda', 'a/7.gif': '', 'a/12345678901234.gif': `"'=1+1"` });
  expect(await reasons(toy)).toMatch(name.endsWith('xlsx') ? /^The sheet “Sheet” was left out/ : /^$/);
});

test('a row that is ambiguous, disputed or in another folder labels nothing, and says so', async () => {
  const table = 'path,label\n0.gif,x\nkind0/1.gif,y\nkind0/1.gif,z\nelsewhere/2.gif,w\nkind1/1.gif,right';
  const toy = await (await toyProject()).drop({ ...toyFiles([3, 2]), 'labels.csv': table });
  expect(Object.entries(await labels(toy)).filter(([, label]) => label)).toEqual([['kind1/1.gif', 'right']]);
  expect(await reasons(toy)).toMatch(/Row 2: “0.gif” fits several.*Row 4: The same image is “y” in row 3/);
  expect((await toy.importReport()).unmatched[0].ids).toEqual(['elsewhere/2.gif']);
});

const IMAGES = { '007.gif': toyImage(0, 0), 'ring-1.gif': toyImage(0, 1), 'é.gif': toyImage(0, 2) };
const VECTORS = matrix(
  3,
  4,
  new Float32Array(12).map((_, i) => i / 2),
);
const npy = async (vectors) => Buffer.from(await writeMatrix(vectors).arrayBuffer());

test.each([
  [
    'Parquet parts',
    async () => ({
      'f/part-0.parquet': fixture('part-0.parquet'),
      'f/part-1.parquet': fixture('part-1.parquet'),
      'f/_SUCCESS': '',
    }),
  ],
  ['npy and ids', async () => ({ 'features.npy': await npy(VECTORS), 'ids.txt': '007\r\nring-1\r\né\r\n' })],
])('features as %s replace embedding, even if they come first', async (_, files) => {
  const toy = await (await (await toyProject()).drop(await files())).drop(IMAGES);
  expect(toy.machine.embedded).toBe(0);
  expect(await reasons(toy)).toBe('');
  expect(await toy.overview()).toMatchObject({ recipe: 'imported', embedded: 3, next: 'cluster' });
  expect(await toy.project.features.space.features(Uint32Array.of(0, 1, 2))).toEqual(VECTORS);
});

test.for([
  ['another folder too', 'a/1.gif\nb/1.gif\nb/2.gif', [0], 2],
  ['the other folder first', 'b/2.gif\nb/1.gif\na/1.gif', [2], 2],
  ['one folder, which was renamed', 'c/2.gif\nc/1.gif\nc/9.gif', [1, 0], 1],
])('features that name %s go only to their own images', async ([, ids, rows, waiting]) => {
  const toy = await (await toyProject()).drop({ '1.gif': toyImage(0, 1), '2.gif': toyImage(0, 2) }, 'a/');
  await toy.drop({ 'features.npy': await npy(VECTORS), 'ids.txt': ids }, '');
  expect(await toy.overview()).toMatchObject({ recipe: 'imported', embedded: rows.length });
  const { values } = await toy.project.features.space.features(Uint32Array.from(rows.keys()));
  expect(rows.map((_, i) => values[4 * i])).toEqual(rows.map((row) => 2 * row));
  expect((await toy.importReport()).unmatched).toMatchObject([{ objects: waiting }]);
});

test.each([
  [async () => ({ 'f.npy': await npy(VECTORS) }), /needs its ids/],
  [async () => ({ 'f.npy': await npy(VECTORS), 'ids.txt': '007' }), /3 vectors, but ids.txt has 1/],
  [async () => ({ 'f.parquet': fixture('part-0.parquet').subarray(0, 99) }), /not a Parquet file/],
  [async () => ({ 'a.tsv.gz': gzipSync(CLEAN).subarray(0, 25) }), /damaged or cut short/],
  [async () => ({ 'nodes.csv': 'node_id,parent_id\n1,2\n2,1' }), /not a tree/],
  [async () => ({ 'a.CR2': 'II*\0' }), /Camera RAW .* Export it as JPEG/],
  [async () => ({ 'D20130526T095207_IFCB013.roi': 'x' }), /needs both/],
  [
    async () => ({ '1.zip': await zipOf({ '2.zip': await zipOf({ '3.zip': await zipOf({ '4.zip': 'x' }) }) }) }),
    /only 3 deep/,
  ],
])('a file that cannot be used costs only itself (%#)', async (files, reason) => {
  const toy = await (await toyProject()).drop({ ...IMAGES, ...(await files()) });
  expect(await reasons(toy)).toMatch(reason);
  expect(await toy.overview()).toMatchObject({ recipe: 'specimen', embedded: 3 });
});

test('a zip that claims to unpack to absurdly much is refused before anything is read', async () => {
  const zip = await zipOf({ 'a.gif': toyImage(0, 0) }, { zip64: false });
  zip.writeUInt32LE(3e9, zip.indexOf('PK\x01\x02') + 24);
  expect(await reasons(await (await toyProject()).drop({ 'bomb.zip': zip }, ''))).toMatch(/more than 200 times/);
});
