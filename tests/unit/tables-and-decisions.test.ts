import { mapValues } from 'es-toolkit';
import { readFileSync } from 'node:fs';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { boundProject } from './bound-project.ts';
import { toyFiles, toyProject } from './toy-project.ts';
import { drawingMachine, photoCalled, photos } from './toy-whales.ts';

// A table that lies beside the images is read again whenever their folder is dropped, as it is after a restore.

const IMAGES = toyFiles([4, 4]);
const PATHS = Object.keys(IMAGES);
const labelOf = (path) => (path.startsWith('kind0') ? 'ring' : 'cross');
const CSV = ['path,label', ...PATHS.map((path) => `${path},${labelOf(path)}`)].join('\n');
const ECOTAXA = [
  'img_file_name\tobject_id\tobject_annotation_status\tobject_annotation_category',
  ...PATHS.map((path, i) => `${path}\t${i}\tvalidated\t${labelOf(path)}`),
].join('\n');
const CORRECTED = ['Ring', 'Ring', 'Ring', 'Ring', 'star', '', 'cross', 'cross'];

const choose = (...selected) => ({ selected, seen: [], clicks: 1 });
const labels = async (toy) => (await toy.rows()).map(([, , label]) => label);
const notes = async (toy) => (await toy.importReport()).skipped.map(({ reason }) => reason).join(' ');

async function corrected(files) {
  const toy = await (await toyProject()).drop(files);
  const ring = (await toy.listClusters()).find(({ name }) => name === 'ring');
  await toy.renameCluster(ring.id, 'Ring');
  await toy.moveImages(choose(4), undefined, 'star');
  await toy.removeImages(choose(5));
  return toy;
}

async function withTree() {
  const toy = await (await toyProject()).drop({ ...IMAGES, 'labels.csv': CSV });
  return { ...IMAGES, 'tree.zip': await (await toy.exportTree()).bytes() };
}

const FOLDERS = {
  'a table of labels': async () => ({ ...IMAGES, 'labels.csv': CSV }),
  'an EcoTaxa table': async () => ({ ...IMAGES, 'ecotaxa_export.tsv': ECOTAXA }),
  'a tree': withTree,
};

test.for(Object.keys(FOLDERS))(
  'corrections outlast %s when the folder is dropped again, also after a restore',
  async (kind) => {
    const files = await FOLDERS[kind]();
    const toy = await corrected(files);
    expect(await labels(toy)).toEqual(CORRECTED);
    const whole = await toyProject(await restore(await backUp(toy.id, 'whole')));
    const decisionsOnly = await toyProject(await restore(await backUp(toy.id, 'decisions')));
    for (const project of [toy, whole, decisionsOnly]) {
      await project.drop(files);
      expect(await labels(project)).toEqual(CORRECTED);
      expect(await notes(project)).toMatch(/kept|stay as they are/);
    }
  },
);

test('a table that waits for the images of a restored project gives way to its decisions', async () => {
  const toy = await corrected({ ...IMAGES, 'labels.csv': CSV });
  const restored = await toyProject(await restore(await backUp(toy.id, 'decisions')));
  await restored.drop({ 'labels.csv': CSV }, '');
  await restored.drop(IMAGES);
  expect(await labels(restored)).toEqual(CORRECTED);
});

test('an edited table in the folder changes the labels that it gave, and not the person’s', async () => {
  const toy = await corrected({ ...IMAGES, 'labels.csv': CSV });
  await toy.drop({ ...IMAGES, 'labels.csv': CSV.replaceAll('cross', 'plus') });
  expect(await labels(toy)).toEqual(['Ring', 'Ring', 'Ring', 'Ring', 'star', 'plus', 'plus', 'plus']);
});

const proposed = async (toy) => (await toy.fileProposals()).map(({ path, images }) => `${path} ${images.join()}`);
const takeAll = async (toy) => toy.takeProposals(await toy.fileProposals());

async function sentToEcotaxa(toy) {
  const update = await toy.exportEcotaxa({ overwrite: true, asTyped: true }, { name: 'Zoë', email: '' });
  const text = Buffer.from(unzipSync(await update.bytes())['ecotaxa_baleen.tsv']).toString();
  const rows = text.trim().split('\n').slice(2);
  return rows.map((row) => row.split('\t').slice(0, 3).join(' '));
}

test('a table dropped on its own only proposes where the person has decided, and one step takes it all', async () => {
  const toy = await corrected({ ...IMAGES, 'ecotaxa_export.tsv': ECOTAXA });
  await toy.drop({ 'new.csv': 'object_id,label\n0,sun\n4,sun\n7,sun' }, '');
  expect(await labels(toy)).toEqual(CORRECTED.with(7, 'sun'));
  const restored = await toyProject(await restore(await backUp(toy.id, 'whole')));
  expect(await proposed(restored)).toEqual(['new.csv 0,4']);

  await takeAll(restored);
  const taken = ['sun', 'Ring', 'Ring', 'Ring', 'sun', '', 'cross', 'sun'];
  expect(await labels(restored)).toEqual(taken);
  expect(await sentToEcotaxa(restored)).toEqual(expect.arrayContaining(['0 validated sun', '4 validated sun']));
  // What the person took is their own decision.
  await restored.drop({ 'newer.csv': 'object_id,label\n0,moon' }, '');
  expect(await labels(restored)).toEqual(taken);
  await restored.reverse('undo');
  expect(await labels(restored)).toEqual(CORRECTED.with(7, 'sun'));
});

test('an export that is edited and dropped back gives its labels and their statuses, once they are taken', async () => {
  const toy = await (await toyProject()).drop(IMAGES);
  await toy.moveImages({ selected: [0, 1, 2], seen: [0], clicks: 1 }, undefined, 'ring');
  const exported = await (await toy.exportLabels()).text();
  await toy.drop({ 'labels.csv': exported.replace('ring', 'a/b').replace('ring', 'a/b') }, '');
  expect((await labels(toy)).slice(0, 3)).toEqual(['ring', 'ring', 'ring']);
  await takeAll(toy);
  const rows = (await toy.rows()).slice(0, 3).map(([, , label, seen]) => `${label} ${seen}`);
  expect(rows).toEqual(['a/b true', 'a/b false', 'ring false']);
  expect(await proposed(toy)).toEqual([]);
});

test('a corrected table withdraws what it proposed before, and a namesake about other images does not', async () => {
  const toy = await (await toyProject()).drop(IMAGES);
  await toy.moveImages(choose(0, 1, 2, 3), undefined, 'mine');
  const table = (...rows) => ['path,label', ...rows.map(([image, label]) => `${PATHS[image]},${label}`)].join('\n');
  await toy.drop({ ...IMAGES, 't.csv': table([0, 'x'], [1, 'x']) });
  await toy.drop({ 't.csv': table([2, 'x'], [3, 'x']) }, '');
  expect(await proposed(toy)).toEqual(['t.csv 0,1', 't.csv 2,3']);
  await toy.drop({ 't.csv': table([0, 'mine'], [2, 'y']) }, '');
  expect(await proposed(toy)).toEqual(['t.csv 1', 't.csv 2']);
  await toy.drop({ 't.csv': table([1, 'mine']) }, '');
  expect(await (await toy.reload()).teamReport()).toMatchObject({ people: [], disputed: 0 });
});

test('the tables and the tree of one drop are one step to undo and to redo, also after a reload', async () => {
  const first = { 'first.csv': `path,label\n${PATHS[0]},ring` };
  const other = await (await toyProject()).drop(IMAGES);
  await other.moveImages(choose(3), undefined, 'tree');
  const files = {
    'a.csv': `path,label\n${PATHS[1]},a`,
    'b.csv': `path,label\n${PATHS[2]},b`,
    'tree.zip': await (await other.exportTree()).bytes(),
  };
  let toy = await (await (await toyProject()).drop({ ...IMAGES, ...first })).drop(files, '');
  const given = async () => (await labels(toy)).filter(Boolean).join();
  for (const [verb, expected] of [
    ['undo', 'ring'],
    ['undo', ''],
    ['redo', 'ring'],
    ['redo', 'ring,a,b,tree'],
    ['undo', 'ring'],
  ]) {
    toy = await toy.reload();
    expect(await toy.reverse(verb)).toMatchObject({ verb: 'table' });
    expect(await given()).toBe(expected);
  }
});

// Version 0.2.0 made this backup. EcoTaxa had validated x0 and x1 as egg, and x2 as worm. Then three tables said worm:
// of x1 and x3 under EcoTaxa's heading, of x4 under `class`, and of x5 in an export of Baleen's, as not seen.
test('a project of format 2 learns which of its labels were validated, and which were corrections', async () => {
  const backup = new Blob([readFileSync('tests/fixtures/tables/format-2-tables.baleen-backup')]);
  const opened = await toyProject(await restore(backup));
  for (const open of [() => opened, () => opened.reload()]) {
    const toy = await open();
    expect(await labels(toy)).toEqual(['egg', 'worm', 'worm', 'worm', 'worm', 'worm', '']);
    expect((await toy.rows()).flatMap(([id, , , seen]) => (seen === 'true' ? id : []))).toEqual(['x0', 'x2']);
    expect(await sentToEcotaxa(toy)).toEqual(['x1 validated worm', 'x3 validated worm', 'x4 validated worm']);
  }
});

test.for(Object.keys(FOLDERS))('a correction made by table outlasts %s in the folder', async (kind) => {
  const files = await FOLDERS[kind]();
  const toy = await (await toyProject()).drop(files);
  await toy.drop({ 'fixed.csv': `path,label\n${PATHS[0]},star` }, '');
  await toy.drop(files);
  expect(await labels(toy)).toEqual(PATHS.map(labelOf).with(0, 'star'));
});

test('a change in EcoTaxa is only proposed where the person had given the label that EcoTaxa had', async () => {
  const toy = await (await toyProject()).drop(IMAGES);
  await toy.moveImages(choose(0), undefined, 'ring');
  await toy.drop({ 'ecotaxa_export.tsv': ECOTAXA }, '');
  await toy.drop({ 'ecotaxa_new.tsv': ECOTAXA.replaceAll('ring', 'star') }, '');
  expect((await labels(toy)).slice(0, 2)).toEqual(['ring', 'star']);
  await takeAll(toy);
  expect((await toy.rows())[0].slice(2, 4)).toEqual(['star', 'true']);
  await expect(sentToEcotaxa(toy)).rejects.toThrow('would change nothing');
});

test('an older EcoTaxa export does not undo a newer one', async () => {
  const toy = await (await toyProject()).drop({ ...IMAGES, 'ecotaxa_export.tsv': ECOTAXA });
  await toy.drop({ 'ecotaxa_new.tsv': ECOTAXA.replace('ring', 'star') }, '');
  await toy.drop({ 'ecotaxa_export.tsv': ECOTAXA }, '');
  expect(await labels(toy)).toEqual(PATHS.map(labelOf).with(0, 'star'));
});

test('an export in the folder brings back neither a dissolved cluster nor an image removed before a renaming', async () => {
  const toy = await (await toyProject()).drop(IMAGES);
  const ring = await toy.moveImages(choose(0, 1), undefined, 'ring');
  const cross = await toy.moveImages(choose(4, 5), undefined, 'cross');
  const exported = await (await toy.exportLabels()).text();
  await toy.removeImages(choose(0));
  await toy.renameCluster(ring, 'Ring');
  await toy.dissolveCluster(cross);
  await toy.drop({ ...IMAGES, 'labels.csv': exported });
  expect(await labels(toy)).toEqual(['', 'Ring', '', '', '', '', '', '']);
});

test('an object that EcoTaxa only predicted before is labelled once it comes validated', async () => {
  const toy = await (
    await toyProject()
  ).drop({ ...IMAGES, 'ecotaxa_export.tsv': ECOTAXA.replaceAll('validated', 'predicted') });
  await toy.drop({ 'ecotaxa_export.tsv': ECOTAXA }, '');
  expect(await labels(toy)).toEqual(PATHS.map(labelOf));
});

test('a crop and a place that the person changed outlast the tables in a restored project’s folder', async () => {
  const boxes = 'image,x0,y0,x1,y1\n1-1-0.gif,10,10,300,150\n2-1-0.gif,10,10,300,150';
  const files = {
    ...photos('1-1-0', '2-1-0'),
    'boxes.csv': boxes,
    'places.csv': 'image,date,place\n1-1-0.gif,2020-05-01,Bay',
  };
  const toy = await (await boundProject('match', drawingMachine)).drop(files);
  const { image } = await photoCalled(toy, '1-1-0');
  const [{ id, box }] = (await toy.openPhoto(image)).crops;
  await toy.setCrops(image, [{ id, box: { ...box, x1: 200 } }]);
  await toy.describePhoto(id, {}, { place: 'Fjord' });
  const expected = await toy.rows();
  expect(expected.flat()).toContain('Fjord');

  const restored = await boundProject('match', drawingMachine, await restore(await backUp(toy.id, 'decisions')));
  await restored.drop(files);
  expect(await restored.rows()).toEqual(expected);
  expect(await notes(restored)).toContain('kept against 1 row (box)');
  await restored.drop({ 'boxes.csv': boxes }, '');
  await restored.drop({ 'photos.zip': zipSync(mapValues(files, (content) => Buffer.from(content))) }, '');
  expect(await restored.rows()).toEqual(expected);
  await restored.importBoxes({ path: 'boxes.csv', blob: new Blob([boxes]) });
  expect((await restored.openPhoto(image)).crops[0].box).toEqual(box);
});
