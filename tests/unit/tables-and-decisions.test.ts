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

test('a table dropped on its own replaces labels and says so, but brings back none that the person took away', async () => {
  const toy = await corrected({ ...IMAGES, 'labels.csv': CSV });
  await toy.drop({ 'labels.csv': CSV }, '');
  expect(await labels(toy)).toEqual(CORRECTED);
  await toy.drop({ 'new.csv': `path,label\n${PATHS[4]},sun` }, '');
  expect(await labels(toy)).toEqual(CORRECTED.with(4, 'sun'));
  expect(await notes(toy)).toContain('replaced your own label for 1');
  await toy.reverse('undo');
  expect(await labels(toy)).toEqual(CORRECTED);
});

test.for(Object.keys(FOLDERS))('a correction made by table outlasts %s in the folder', async (kind) => {
  const files = await FOLDERS[kind]();
  const toy = await (await toyProject()).drop(files);
  await toy.drop({ 'fixed.csv': `path,label\n${PATHS[0]},star` }, '');
  await toy.drop(files);
  expect(await labels(toy)).toEqual(PATHS.map(labelOf).with(0, 'star'));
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
  expect(await notes(restored)).toContain('kept for 1 of its photos');
  await restored.drop({ 'boxes.csv': boxes }, '');
  expect((await restored.openPhoto(image)).crops[0].box).toEqual(box);
});
