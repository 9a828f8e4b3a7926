import { range } from 'd3-array';
import Papa from 'papaparse';
import { beforeAll, expect, test } from 'vitest';
import { readClassifier, writeClassifier } from '../../src/formats/classifier.ts';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { zipOf } from '../zips.ts';
import { toyFiles, toyProject } from './toy-project.ts';

const choose = (selected) => ({ selected, seen: selected, clicks: 1 });
const table = async (file) => Papa.parse(await file.text(), { header: true, skipEmptyLines: true }).data;
const labelsOf = async (toy) => table(await toy.exportLabels());
const predictedLabels = async (toy) => new Set((await labelsOf(toy)).flatMap((row) => row.predicted_label || []));

async function project(files) {
  const toy = await toyProject();
  await toy.configure({ clickLearning: false });
  return files ? toy.drop(files) : toy;
}

/** Thirty of each kind that the earlier work knows, then thirty of a new one. */
const CRUISE = toyFiles([30, 30, 30], 1000);
let earlier;
let file;

beforeAll(async () => {
  earlier = await project(toyFiles([40, 40]));
  await earlier.labelImages(choose(range(40)), 'Copepoda/Calanus');
  await earlier.labelImages(choose(range(40, 80)), 'detritus');
  await earlier.describeLabel(['Copepoda'], { ecotaxaId: '25828' });
  await earlier.describeLabel(['detritus'], { isLiving: false });
  file = await earlier.exportClassifier();
});

async function started(files = CRUISE) {
  const toy = await project();
  await toy.startFromFile(file);
  await toy.drop(files);
  await toy.finished('predict');
  return toy;
}

test('earlier work predicts the kinds that it knows, sorts nothing, and sends a new kind to clustering', async () => {
  const toy = await started();
  const rows = await labelsOf(toy);
  const ofKind = (kind) => rows.filter((row) => row.object_id.startsWith(`kind${kind}`));
  expect(new Set(ofKind(0).flatMap((row) => row.predicted_label || []))).toEqual(new Set(['Copepoda/Calanus']));
  expect(new Set(ofKind(1).flatMap((row) => row.predicted_label || []))).toEqual(new Set(['detritus']));
  expect(rows.filter((row) => row.score > 0.9).length).toBeGreaterThan(45);
  expect(ofKind(2).map((row) => row.familiar + row.predicted_label)).toEqual(Array(30).fill('false'));
  expect(rows.filter((row) => row.label || row.seen === 'true')).toEqual([]);
  expect(await toy.overview()).toMatchObject({ sorted: 0, toValidate: 2, prediction: { fits: true } });

  const { unfamiliar } = await toy.predictionSummary();
  const counts = await table(await toy.exportCounts());
  expect(counts.find(({ label }) => label === '(unsorted)').count).toBe(`${unfamiliar}`);
  const detritus = counts.find(({ label }) => label === 'detritus');
  expect(detritus).toMatchObject({ count_predicted: detritus.count, share_unseen: '1', living: 'false' });

  await toy.cluster({ k: 1, coreShare: 1 });
  expect((await toy.nextCandidate()).images).toHaveLength(unfamiliar);
});

test('a classifier does not fit a collection of other kinds', async () => {
  expect((await (await started(toyFiles([5, 0, 30, 30], 1000))).overview()).prediction.fits).toBe(false);
});

test('another project gives the same predictions as its file, and stays the writer of its own storage', async () => {
  const toy = await project(CRUISE);
  await toy.startFromProject(earlier.id);
  await toy.finished('teach', 'predict');
  expect(await labelsOf(toy)).toEqual(await labelsOf(await started()));
  await earlier.describeSamples([(await earlier.listSamples())[0].name], { group: 'May' });
});

test('a page is approved onto the label’s branch, and one that is turned down is not predicted so again', async () => {
  const toy = await started();
  const pages = {};
  for (let page; (page = await toy.nextCandidate());) {
    pages[page.hint] = [...page.images];
    const selection = page.hint === 'detritus' ? 'keep' : 'remove';
    await toy.approve({ ...choose([]), candidate: page.id, selection, name: page.hint, flagged: false });
  }
  expect(await toy.listClusters()).toMatchObject([{ number: 1, name: 'Calanus', title: 'Copepoda/Calanus' }]);
  await toy.predictRest();
  for (const image of pages.detritus) expect((await toy.imageDetails(image)).prediction?.title).not.toBe('detritus');
});

test('predictions follow a renamed label, also when the earlier work predicts again after a change of model', async () => {
  const toy = await started();
  await toy.renameCluster(await toy.moveImages(choose([30]), undefined, 'detritus'), 'marine snow');
  await toy.renameLabel('Copepoda', 'Crustacea');
  const renamed = new Set(['Crustacea/Calanus', 'marine snow']);
  expect(await predictedLabels(toy)).toEqual(renamed);
  await toy.chooseRecipe('paper');
  await toy.drop(toyFiles([10], 2000));
  expect((await toy.predictionSummary()).unpredicted).toBe(10);
  await toy.predictRest();
  expect(await predictedLabels(toy)).toEqual(renamed);
  expect((await toy.predictionSummary()).unpredicted).toBe(0);
});

test('the next classifier has the earlier labels and the new ones, and has learned from no prediction', async () => {
  const toy = await started();
  await toy.labelImages(choose(range(60, 80)), 'egg');
  await toy.moveImages(choose([0]));
  const { labels, details } = await readClassifier(await toy.exportClassifier());
  expect(labels.map(({ names, images }) => `${names} ${images}`)).toEqual([
    'Copepoda,Calanus 40',
    'detritus 40',
    'egg 20',
  ]);
  expect(details).toContainEqual({ label: 'Copepoda', details: { ecotaxaId: '25828' } });
});

test('no export turns a prediction into a label', async () => {
  const toy = await started();
  await toy.labelImages(choose([0]), 'Calanus');
  const record = await table(await toy.exportRecord());
  expect(record[1]).toMatchObject({ label: 'Copepoda/Calanus', validated: 'false', given_by: 'classifier' });
  const exports = {
    'labels.csv': await toy.exportLabels(),
    'record.csv': await toy.exportRecord(),
    'flat.csv': await toy.exportFlatLabels(),
    'tree.zip': await toy.exportTree(),
  };
  for (const [name, exported] of Object.entries(exports)) {
    const copy = await project({ ...CRUISE, [name]: await exported.bytes() });
    expect([name, (await copy.overview()).sorted]).toEqual([name, 1]);
  }
});

test('EcoTaxa gets predictions only by choice, as predicted, and never over a validated label', async () => {
  const rows = range(30).map((i) => `o${i}\tkind0/${1000 + i}.gif\t${i < 5 ? 'dubious' : ''}\t`);
  const header = 'object_id\timg_file_name\tobject_annotation_status\tobject_annotation_category';
  const toy = await started({ ...CRUISE, 'ecotaxa_x.tsv': [header, ...rows].join('\n') });
  const [{ objects, ...withheld }] = (await toy.previewEcotaxa({})).labels;
  expect(withheld).toMatchObject({ taxon: { id: '25828' }, validated: 0, predicted: 0, withheld: objects });
  expect((await toy.previewEcotaxa({ predictions: true })).labels[0]).toMatchObject({
    validated: 0,
    predicted: objects,
  });
});

test('each image keeps its own score when only some images come back to restored decisions', async () => {
  const toy = await started();
  const all = await labelsOf(toy);
  const restored = await toyProject(await restore(await backUp(toy.id, 'decisions')));
  await restored.drop(Object.fromEntries(Object.entries(CRUISE).filter((_, i) => i % 2)));
  expect(await labelsOf(restored)).toEqual(all.filter((_, i) => i % 2));
});

test('one undo takes back the predictions with their pages and labels, and so does dropping the earlier work', async () => {
  const toy = await started();
  const blank = await labelsOf(await project(CRUISE));
  for (const takeBack of [() => toy.reverse('undo'), () => toy.dropEarlierWork()]) {
    await takeBack();
    expect(await labelsOf(toy)).toEqual(blank);
    expect(await toy.labelTree()).toEqual([]);
    expect((await toy.overview()).toValidate).toBe(0);
    await toy.reverse('redo');
  }
});

test('a damaged or foreign file is refused and changes nothing, and a head is taken as a head', async () => {
  const toy = await project(CRUISE);
  const sound = await readClassifier(file);
  const refusals = [
    [file.slice(0, file.size >> 1), 'damaged'],
    [new Blob([await zipOf({ 'a.txt': 'a' })]), 'not a classifier'],
    [await writeClassifier({ ...sound, labels: sound.labels.slice(1) }), 'damaged'],
    [await writeClassifier({ ...sound, featureKey: 'specimen-0' }), 'does not make'],
  ];
  const before = await toy.overview();
  for (const [refused, reason] of refusals) await expect(toy.startFromFile(refused)).rejects.toThrow(reason);
  expect(await toy.overview()).toEqual(before);

  await earlier.trainHead({ learned: 'supervised', projection: 'pca' });
  await earlier.finished('train');
  expect(await toy.startFromFile(await earlier.exportHead())).toBe('head');
  expect((await toy.overview()).head.learned).toBe('supervised');
});

test('the simulated user sorts the known kinds from earlier work without clustering', async () => {
  const toy = await started(toyFiles([150, 150], 1000));
  await toy.configure({ clickLearning: true });
  const { files, rounds } = await toy.benchmark('simulationFiles', { chosen: {}, clicks: 25 });
  // The folders are not called as the labels are, so each name is typed, for a click.
  expect(await files['actions.jsonl'].text()).toMatch(
    /^\{"kind":"predict","clicks":1\}\n(\{"kind":"approve","clicks":2\}\n){2}/,
  );
  expect(rounds[0].completeness).toBeGreaterThan(0.7);
  expect(rounds[0].objectPrecision).toBe(1);
});

test('a classifier of fifteen examples a label still fits its own kinds', async () => {
  const small = await project(toyFiles([15, 15]));
  await small.adoptFolders(['kind0', 'kind1']);
  const toy = await project(toyFiles([15, 15], 1000));
  await toy.startFromProject(small.id);
  await toy.finished('teach', 'predict');
  expect((await toy.overview()).prediction.fits).toBe(true);
});
