import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { writeAnswers } from '../../src/formats/team-files.ts';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { zipOf } from '../zips.ts';
import { toyImage, toyProject } from './toy-project.ts';

const hashOf = (data) => BigInt(`0x${createHash('sha256').update(data).digest('hex').slice(0, 16)}`);
const lines = (...rows) => rows.join('\n');
const labels = async (toy) => Object.fromEntries((await toy.rows()).map(([id, , label]) => [id, label]));
const reasons = async (toy) => (await toy.importReport()).skipped.map(({ reason }) => reason);
const counts = async (toy) =>
  (await toy.previewCounts()).rows.flatMap(({ sample, label, count }) => (count ? `${sample} ${label} ${count}` : []));
const inFolder = (name, files) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`${name}/${path}`, bytes]));
const label = (toy, name, ...selected) => toy.moveImages({ selected, seen: selected, clicks: 1 }, undefined, name);
const pair = (kind) => ({ '1.gif': toyImage(kind, 1), '2.gif': toyImage(kind, 2) });

async function dropped(...drops) {
  const toy = await toyProject();
  for (const files of drops) await toy.drop(files, '');
  return toy;
}

/** An EcoTaxa export, with the same two ids whatever its images are. */
const station = (kind, name, taxon) => ({
  ...pair(kind),
  'ecotaxa_export.tsv': lines(
    'img_file_name\tobject_id\tsample_id\tobject_annotation_category\tobject_annotation_status',
    `1.gif\tx1\t${name}\t${taxon}\tvalidated`,
    `2.gif\tx2\t${name}\t${taxon}\tvalidated`,
  ),
});
const A = { 'a.zip': await zipOf(station(0, 'north', 'Diatoma')) };
const B = { 'b.zip': await zipOf(station(1, 'south', 'Copepoda')) };

test.for([[{ ...A, ...B }], [A, B], [B, A, { ...A, ...B }]])(
  'one id in two zips is two objects (%#)',
  async (drops) => {
    const toy = await dropped(...drops);
    expect(await labels(toy)).toEqual({
      'a.zip/x1': 'Diatoma',
      'a.zip/x2': 'Diatoma',
      'b.zip/x1': 'Copepoda',
      'b.zip/x2': 'Copepoda',
    });
    expect(await counts(toy)).toEqual(['north Diatoma 2', 'south Copepoda 2']);
    expect(await reasons(toy)).toEqual([]);
  },
);

test('a renamed zip adds nothing, and its table still finds its own images', async () => {
  const toy = await dropped(A, B, { 'b (1).zip': await zipOf(station(1, 'south', 'Calanus')) });
  expect(await counts(toy)).toEqual(['north Diatoma 2', 'south Calanus 2']);
  const notes = (await toy.importReport()).files.flatMap(({ note }) => note ?? []);
  expect(notes).toEqual(['2 of the files in “b (1).zip” came before in “b.zip”, and are counted only there.']);
});

test('after a restore, decisions find their pixels whichever zip comes first', async () => {
  const toy = await dropped(A, B);
  await label(toy, 'mine', 0);
  const restored = await toyProject(await restore(await backUp(toy.id, 'decisions')));
  await (await restored.drop(B, '')).drop(A, '');
  expect(await labels(restored)).toEqual(await labels(toy));
});

test('a project that keyed an image by its id knows it again, whole or restored from decisions only', async () => {
  const toy = await toyProject();
  const bytes = toyImage(0, 1);
  const origin = { source: 'a.zip', path: '1.gif', id: 'x1' };
  await toy.project.images.add({
    images: [{ ...origin, key: hashOf('object_id x1'), hash: hashOf(bytes), bytes, width: 16, height: 8 }],
    copies: [],
    skipped: [],
    progress: { id: 'old', source: 'a.zip', done: 1, total: 1, prefix: '' },
  });
  toy.project.importTarget.imagesAdded();
  await label(toy, 'mine', 0);
  for (const project of [await toyProject(await restore(await backUp(toy.id, 'decisions'))), toy])
    expect(await labels(await project.drop(A, ''))).toEqual({ x1: 'mine', x2: 'Diatoma' });
});

test('the EcoTaxa update sends no path, and no id that two objects share', async () => {
  const own = { 'c/3.gif': toyImage(2, 3), 'c/4.gif': toyImage(2, 4), 'c/t.csv': 'object_id,path\nx3,3.gif' };
  const toy = await dropped(A, B, own);
  await label(toy, 'mine', 0, 1, 2, 3, 4, 5);
  const options = { overwrite: true, asTyped: true };
  const zip = unzipSync(await (await toy.exportEcotaxa(options, { name: 'Zoë', email: '' })).bytes());
  const rows = Buffer.from(zip['ecotaxa_baleen.tsv']).toString().trim().split('\n').slice(2);
  expect(rows.map((row) => row.split('\t')[0])).toEqual(['x3']);
  expect((await toy.previewEcotaxa(options)).withoutId).toBe(5);
});

test.for(['exportLabels', 'exportFlatLabels', 'exportTree', 'exportFeatures'])(
  'what %s writes finds files of one name again, in a project that got them in another order',
  async (command) => {
    const a = { 'a.zip': await zipOf(pair(0)) };
    const b = { 'b.zip': await zipOf(pair(1)) };
    const toy = await dropped(a, b);
    await label(toy, 'first', 0, 1);
    const name = command.endsWith('Labels') ? 'export.csv' : 'export.zip';
    const file = { [name]: await (await toy[command]()).bytes() };
    for (const other of [await dropped(b, a, file), await dropped({ ...b, ...a }, file)]) {
      expect(await other.importReport()).toMatchObject({ skipped: [], unmatched: [] });
      const vectors = ({ project }, ...images) => project.features.space.features(Uint32Array.from(images));
      if (command === 'exportFeatures')
        expect(await vectors(other, 2, 3, 0, 1)).toEqual(await vectors(toy, 0, 1, 2, 3));
      else expect(await labels(other)).toEqual(await labels(toy));
    }
    if (command !== 'exportFeatures') expect((await (await dropped(b, file)).overview()).sorted).toBe(0);
  },
);

test('a name that has come to fit two images is refused, unless the table says which source', async () => {
  const toy = await dropped(inFolder('a', pair(0)), inFolder('b', pair(1)), { 't.csv': 'object_id,label\n1.gif,x' });
  expect(await reasons(toy)).toEqual([expect.stringContaining('fits several')]);
  await toy.drop({ 't.csv': 'object_id,cluster,label,seen,source\n1.gif,1,x,true,b' }, '');
  expect(await counts(toy)).toEqual(['a (unsorted) 2', 'b (unsorted) 1', 'b x 1']);
});

test.for([
  ['names the folder that is here', 'a', ['a/1.gif,x', 'b/2.gif,y'], ['x', '']],
  ['names it only in a later row, for an image that is missing', 'a', ['b/2.gif,y', 'a/9.gif,x'], ['', '']],
  ['has long paths', 'a', ['C:\\data\\b\\2.gif,y', 'C:\\data\\a\\1.gif,x'], ['x', '']],
  ['could mean either for a renamed folder', 'c', ['a/1.gif,x', 'b/1.gif,x', 'b/2.gif,y'], ['', '']],
  ['names one folder, which was renamed', 'c', ['a/1.gif,x', 'a/2.gif,y'], ['x', 'y']],
  ['has a folder for each class, which were flattened', 'c', ['x/1.gif,x', 'y/2.gif,y'], ['x', 'y']],
])('a table of several folders labels only its own images when it %s', async ([, folder, rows, expected]) => {
  for (const heading of ['object_id', 'path']) {
    const toy = await dropped(inFolder(folder, pair(0)), { 't.csv': lines(`${heading},label`, ...rows) });
    expect(Object.values(await labels(toy))).toEqual(expected);
  }
});

test.for(['exportFlatLabels', 'exportTree'])(
  'what %s says of another folder waits for that folder',
  async (command) => {
    const a = inFolder('a', pair(0));
    const b = inFolder('b', pair(1));
    const both = await dropped(a, b);
    await label(both, 'x', 0);
    await label(both, 'y', 3);
    const name = command === 'exportTree' ? 'export.zip' : 'export.csv';
    const toy = await dropped(a, { [name]: await (await both[command]()).bytes() });
    expect(await labels(toy)).toEqual({ '1.gif': 'x', '2.gif': '' });
    expect(await labels(await toy.drop(b, ''))).toEqual(await labels(both));
  },
);

test('a table beside a zip, or in a second folder of the same name, labels the images that it came with', async () => {
  const table = (name) => ({ 'labels.csv': `filename,label\n1.gif,${name}` });
  const toy = await dropped(
    inFolder('images', { ...pair(0), ...table('x') }),
    inFolder('images', { ...pair(1), ...table('y') }),
    { 'c.zip': await zipOf(pair(2)), ...table('z') },
  );
  const rows = await toy.rows();
  expect(rows.map(([, , name]) => name)).toEqual(['x', '', 'y', '', 'z', '']);
  expect(new Set(rows.map(([id]) => id)).size).toBe(6);
});

test.for([
  ['rounded', ['2.02401E+13', '2.02401E+13', '2,02401E+13'], ['1.gif', '2.gif', '3.gif']],
  ['repeated', ['7', '7', '8'], ['d/1.gif', 'd/2.gif', '8']],
  ['blank', ['', '', '8'], ['1.gif', '2.gif', '8']],
])('%s ids lose no image and no row', async ([, ids, exported]) => {
  const images = inFolder('d', { ...pair(0), '3.gif': toyImage(0, 3) });
  const table = lines(
    'object_id;img_file_name;img_rank;label;sample',
    ...ids.map((id, i) => `${id};${i + 1}.gif;0;L${i};S${i}`),
  );
  const together = { ...images, 'd/t.csv': table };
  for (const drops of [
    [together, together],
    [images, { 't.csv': table }, together],
    [{ 't.csv': table }, images],
  ]) {
    const toy = await dropped(...drops);
    expect(await labels(toy)).toEqual(Object.fromEntries(exported.map((id, i) => [id, `L${i}`])));
    expect(await counts(toy)).toEqual(['S0 L0 1', 'S1 L1 1', 'S2 L2 1']);
    expect(await toy.importReport()).toMatchObject({ skipped: [], unmatched: [] });
  }
});

test('a table that waits for one image does not name the files of the next zip', async () => {
  const first = station(0, 'north', 'Diatoma');
  delete first['2.gif'];
  const toy = await dropped(inFolder('a', first), { 'b/1.gif': toyImage(1, 1) });
  expect(await labels(toy)).toEqual({ x1: 'Diatoma', '1.gif': '' });
});

test('verdict files cross between projects with and without the table, and older ones still merge', async () => {
  const bare = await dropped(inFolder('a', pair(0)));
  const named = await dropped(A);
  await label(bare, 'one', 0);
  expect(await named.mergeAnswers(await bare.exportAnswers('Ada'))).toMatchObject({ answers: 1 });
  expect(await bare.mergeAnswers(await named.exportAnswers('Bo'))).toMatchObject({ answers: 2 });

  const subject = hashOf('object_id x1').toString(16);
  const older = writeAnswers({ kind: 'sort', device: 'old', person: 'Cy', at: 1, answers: [[subject, 'one']] });
  await named.mergeAnswers(older);
  expect(await named.nextDispute()).toMatchObject({ theirs: 'one', people: ['Ada', 'Cy'], images: Uint32Array.of(0) });
  await expect((await dropped(A, B)).mergeAnswers(older)).rejects.toThrow('Nothing in that file');
});

const NAMES = ['1.gif', '2.gif', 'x/1.gif', 'x/3.gif'];
const haul = fc.record({
  form: fc.constantFrom('folder', 'zip', 'zip in a folder'),
  table: fc.constantFrom('none', 'labels', 'ids', 'repeated ids'),
  // Few contents, so that some files of a haul are duplicates.
  files: fc.uniqueArray(fc.tuple(fc.constantFrom(...NAMES), fc.nat(2)), { minLength: 1, selector: ([name]) => name }),
});

/** The files of a haul as it is dropped, and the objects that it should give. */
async function made({ form, table, files }, number) {
  const contents = Object.fromEntries(files.map(([name, content]) => [name, toyImage(number, content)]));
  const labelOf = (content) => (table === 'none' ? '' : `L${number}${content}`);
  // Repeated ids: every file has the same, but for duplicates, which would then be one object.
  const repeated = (i) => `id${files.slice(0, i).filter(([, content]) => content === files[i][1]).length}`;
  const idOf = (i) => ({ labels: '', ids: `id${i}`, 'repeated ids': repeated(i) })[table];
  const rows = files.map(([name, content], i) => `${idOf(i)},${name},${labelOf(content)}`);
  if (table !== 'none') contents['t.csv'] = lines('object_id,path,label', ...rows);
  const sample = { folder: `h${number}`, zip: `h${number}.zip`, 'zip in a folder': `h${number}/in.zip` }[form];
  return {
    drop: form === 'folder' ? inFolder(sample, contents) : { [sample]: await zipOf(contents, { level: 0 }) },
    objects: files.map(([name, content]) => `${sample} ${name} ${toyImage(number, content)} ${labelOf(content)}`),
    total: [sample, files.length],
  };
}

async function objectsOf(toy) {
  const { images } = toy.project;
  const rows = await toy.rows();
  expect(new Set(rows.map(([id]) => id)).size).toBe(rows.length);
  const described = (await images.allFiles()).map(async ({ image, source, path }, i) => {
    const pixels = await (await images.picture(image)).blob.text();
    return `${source} ${path.replace(/^(h\d(\.zip)?\/)?(in\.zip\/)?/, '')} ${pixels} ${rows[i][2]}`;
  });
  return (await Promise.all(described)).sort();
}

test('a drop that is repeated, reordered, split or joined gives the same objects and counts', async () => {
  const plans = fc.array(fc.uniqueArray(fc.nat(2), { minLength: 1 }), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(fc.tuple(haul, haul, haul), plans, async (specifications, plan) => {
      const hauls = await Promise.all(specifications.map(made));
      const toy = await dropped(...plan.map((some) => Object.assign({}, ...some.map((i) => hauls[i].drop))));
      const used = hauls.filter((_, i) => plan.flat().includes(i));
      expect(await objectsOf(toy)).toEqual(used.flatMap(({ objects }) => objects).sort());
      const totals = {};
      for (const { sample, count } of (await toy.previewCounts()).rows) totals[sample] = (totals[sample] ?? 0) + count;
      expect(totals).toEqual(Object.fromEntries(used.map(({ total }) => total)));
      toy.project.close();
    }),
    { seed: 16, numRuns: 40 },
  );
}, 120_000);
