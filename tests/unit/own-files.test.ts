import { expect, test } from 'vitest';
import { readBackup, writeBackup } from '../../src/formats/backup.ts';
import { writeMatrix } from '../../src/formats/npy.ts';
import { writeAnswers, writePack } from '../../src/formats/team-files.ts';
import { matrix } from '../../src/math/matrix.ts';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { boundProject } from './bound-project.ts';
import { toyFiles, toyProject } from './toy-project.ts';
import { drawingMachine, HERD, judge, matched, photos } from './toy-whales.ts';

async function trained(toy) {
  await toy.adoptFolders(['kind0', 'kind1']);
  await toy.configure({ dimensions: 6 });
  await toy.trainHead({ learned: 'supervised', projection: 'single' });
  await toy.finished('train');
  return toy;
}

const sorted = await trained(await (await toyProject()).drop(toyFiles([20, 20, 20])));
await sorted.cluster({ k: 2 });
const wholeBackup = await backUp(sorted.id, 'whole');

/** The backup again, after `spoil` has changed the batch of one store. */
async function spoiled(store, spoil) {
  const { batches, ...manifest } = await readBackup(wholeBackup);
  const all = await Promise.all(batches.map((read) => read()));
  const batch = all.find((one) => one.store === store);
  spoil(batch.records[0][1], batch);
  return writeBackup(manifest, all);
}

test('a backup that was only written again restores', async () => {
  const copy = await toyProject(await restore(await spoiled('log', () => undefined)));
  expect(await copy.rows()).toEqual(await sorted.rows());
});

test.each([
  ['changes that are a number', 'log', (entry) => (entry.changes = 5)],
  ['an unknown kind of change', 'log', (entry) => (entry.changes[0].kind = 'paint')],
  ['a change of the other job', 'log', (entry) => entry.changes.push({ kind: 'aside', photo: 'a', aside: true })],
  ['an entry under another time', 'log', (entry) => (entry.time += 100)],
  ['an unknown store', 'log', (_, batch) => (batch.store = 'diary')],
  ['a token for the writer', 'log', (_, batch) => (batch.store = 'writer')],
  ['a key that is no key', 'log', (_, batch) => (batch.records[0][0] = null)],
  ['an unknown kind of project', 'settings', (settings) => (settings.kind = 'count')],
  ['an own model that is not described', 'settings', (settings) => (settings.chosenRecipe = 'own')],
  ['no settings', 'settings', (_, batch) => (batch.records = [])],
  ['no pack for its index', 'packs', (_, batch) => (batch.records = [])],
  ['a pack cut short', 'packs', (pack, batch) => (batch.records[0][1] = pack.slice(1))],
  ['too few paths', 'origins', (origins) => origins.pop()],
  ['too few widths', 'index', (index) => (index.widths = index.widths.slice(1))],
  ['features of other images', 'embedded', (keys) => keys.fill(1n)],
  ['a matrix cut short', 'features', (features) => (features.values = features.values.slice(1))],
  ['a head with a shortened mean', 'heads', ({ input: { pca } }) => (pca.mean = pca.mean.slice(1))],
])('a backup with %s restores nothing', async (_, store, spoil) => {
  const before = await indexedDB.databases();
  await expect(restore(await spoiled(store, spoil))).rejects.toThrow(/damaged or cut short, so nothing was restored/);
  expect(await indexedDB.databases()).toEqual(before);
});

test('a Match project’s backup passes the same check', async () => {
  const toy = await matched(HERD.slice(0, 5));
  await judge(toy, '1-1-0', '1-2-0', 'same');
  const copy = await boundProject('match', drawingMachine, await restore(await backUp(toy.id, 'whole')));
  expect(await copy.rows()).toEqual(await toy.rows());
});

async function headWith(spoil) {
  const head = JSON.parse(await (await sorted.exportHead()).text());
  spoil(head, head.input.pca);
  return new Blob([JSON.stringify(head)]);
}

function narrow({ axes, mean }) {
  mean.pop();
  axes.columns--;
  axes.values.length = axes.rows * axes.columns;
}

test.each([
  ['a shortened mean', (_, pca) => pca.mean.pop(), /damaged/],
  ['too few variances', (_, pca) => pca.variances.pop(), /damaged/],
  ['a weight past float32', ({ layers }) => (layers[0].weights.values[0] = 1e300), /damaged/],
  ['weights that overflow', ({ layers }) => layers.forEach(({ weights }) => weights.values.fill(1e38)), /damaged/],
  ['a size that never varies', ({ input }) => (input.sizes[0].deviation = 0), /damaged/],
  ['another number of inputs', (_, pca) => narrow(pca), /14 values, and this project’s have 15/],
  ['imported features', (head) => (head.featureKey = 'imported-1'), /this project has none/],
])('a head with %s changes nothing', async (_, spoil, message) => {
  const before = structuredClone(sorted.project.settings.current);
  await expect(sorted.importHead(await headWith(spoil))).rejects.toThrow(message);
  expect(sorted.project.settings.current).toEqual(before);
});

test('a head is checked against the model before anything is embedded', async () => {
  const empty = await toyProject();
  await expect(empty.importHead(await headWith((_, pca) => narrow(pca)))).rejects.toThrow(/14 values/);
});

test('imported features of another length end the head that was trained on the old ones', async () => {
  const files = toyFiles([20, 20, 20]);
  async function features(columns) {
    const values = Float32Array.from({ length: 60 * columns }, (_, i) => Math.sin(i * i));
    return { 'features.npy': writeMatrix(matrix(60, columns, values)), 'ids.txt': Object.keys(files).join('\n') };
  }
  const toy = await trained(await (await toyProject()).drop({ ...files, ...(await features(12)) }));
  await toy.drop(await features(9));
  await toy.cluster({ k: 2 });
  expect((await toy.overview()).head).toBeUndefined();
});

const PACK = { name: 'Pack', preset: 'flukes', crops: ['a1', 'b2'], pairs: [[0, 1]] };
const CROPS = Object.values(photos('1-1-0', '1-2-0')).map((bytes) => new Blob([bytes]));

async function openPack(pack, images) {
  const toy = await boundProject('match', drawingMachine);
  await toy.openPack(await writePack(pack, images), 'Volunteer');
  return toy.overview();
}

test('a whole pack opens with its pair', async () => {
  expect(await openPack(PACK, CROPS)).toMatchObject({ toAnswer: 1 });
});

test.each([
  ['no images', PACK, []],
  ['a file that is no image', PACK, [CROPS[0], new Blob(['text'])]],
  ['no pairs', { ...PACK, pairs: [] }, CROPS],
  ['a million pairs', { ...PACK, pairs: Array(1e6).fill([0, 1]) }, CROPS],
  ['a pair past its crops', { ...PACK, pairs: [[0, 2]] }, CROPS],
  ['one crop twice', { ...PACK, crops: ['a1', 'a1'] }, CROPS],
])('a pack with %s is refused', async (_, pack, images) => {
  await expect(openPack(pack, images)).rejects.toThrow(/not a work pack/);
});

test.each([
  ['an unknown verdict', 'match', [['a1 b2', 'perhaps']]],
  ['a pair of one crop', 'match', [['a1', 'same']]],
  ['an empty label', 'sort', [['a1', ' ']]],
  ['a name that is too long', 'sort', [['a1', 'x'.repeat(201)]]],
  ['two labels for one image', 'sort', ['egg', 'worm'].map((label) => ['a1', label])],
])('a verdict file with %s is refused', async (_, kind, answers) => {
  const file = writeAnswers({ kind, answers, device: 'other', person: 'Helper', at: 1 });
  await expect(sorted.mergeAnswers(file)).rejects.toThrow(/not a verdict file/);
});
