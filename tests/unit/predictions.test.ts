import { range } from 'd3-array';
import Papa from 'papaparse';
import { beforeAll, expect, test } from 'vitest';
import { readClassifier } from '../../src/formats/classifier.ts';
import { toyFiles, toyProject } from './toy-project.ts';

// What becomes of predictions as the work goes on.

const choose = (selected) => ({ selected, seen: selected, clicks: 1 });
const table = async (file) => Papa.parse(await file.text(), { header: true, skipEmptyLines: true }).data;
const predictedRows = async (toy) => (await table(await toy.exportLabels())).filter((row) => row.score);
const predictedLabels = async (toy) => new Set((await predictedRows(toy)).map((row) => row.predicted_label));

async function project(files) {
  const toy = await toyProject();
  await toy.configure({ clickLearning: false });
  return files ? toy.drop(files) : toy;
}

let earlier;
let file;

beforeAll(async () => {
  earlier = await project(toyFiles([30, 30]));
  await earlier.labelImages(choose(range(30)), 'Copepoda/Calanus');
  await earlier.labelImages(choose(range(30, 60)), 'detritus');
  await earlier.describeLabel(['Copepoda'], { ecotaxaId: '25828' });
  file = await earlier.exportClassifier();
});

/** Twenty each of Calanus, detritus and a new kind. */
async function started() {
  const toy = await project(toyFiles([20, 20, 20], 1000));
  await toy.startFromFile(file);
  await toy.finished('predict');
  return toy;
}

test('a classifier that was saved again with a corrected name predicts that name', async () => {
  const toy = await started();
  await earlier.renameLabel('detritus', 'egg');
  await toy.startFromFile(await earlier.exportClassifier());
  await toy.finished('predict');
  expect(await predictedLabels(toy)).toEqual(new Set(['Copepoda/Calanus', 'egg']));
  expect((await toy.overview()).toValidate).toBe(2);
});

test('a label that is only predicted does not take the ids of one that is merged into it', async () => {
  const toy = await started();
  await toy.labelImages(choose([40]), 'egg');
  await toy.describeLabel(['egg'], { ecotaxaId: '84975', isLiving: true });
  await toy.renameLabel('egg', 'detritus');
  expect((await toy.labelDetails(['detritus'])).typed).toEqual({});
});

test('a label’s ids go with it when its predictions follow its one cluster', async () => {
  const toy = await started();
  await toy.describeLabel(['detritus'], { isLiving: false });
  await toy.renameCluster(await toy.moveImages(choose([20]), undefined, 'detritus'), 'marine snow');
  expect((await toy.labelDetails(['marine snow'])).typed).toEqual({ isLiving: false });
});

test('letter case does not part a cluster from a label that is only predicted', async () => {
  const toy = await started();
  await toy.renameCluster(await toy.moveImages(choose([20])), 'Detritus');
  expect(await toy.listClusters()).toMatchObject([{ title: 'detritus' }]);
});

test('withdrawn predictions are no longer offered, until that is undone', async () => {
  const toy = await started();
  await toy.withdrawPredictions();
  expect((await toy.overview()).toValidate).toBe(0);
  await toy.reverse('undo');
  expect((await toy.overview()).toValidate).toBe(2);
});

test('predicting again replaces the pages that were waiting', async () => {
  const toy = await started();
  await toy.labelImages(choose(range(40, 55)), 'egg');
  await toy.predictRest();
  expect((await toy.overview()).toValidate).toBe(3);
});

test('images that were taken out of the only label like them are not counted under another', async () => {
  const toy = await started();
  await toy.removeImages(choose(range(20, 40)));
  await toy.predictRest();
  const wrong = (await predictedRows(toy)).filter((row) => row.object_id.startsWith('kind1') && row.score < 0.1);
  expect(wrong).toEqual([]);
});

test('a round of clusters outlasts predicting and withdrawing', async () => {
  const toy = await started();
  await toy.cluster({ k: 1, coreShare: 1 });
  const { id } = await toy.nextCandidate();
  await toy.predictRest();
  await toy.withdrawPredictions();
  expect((await toy.nextCandidate()).id).toBe(id);
});

test('predictions for clusters without a name say which, in the labels as in the counts', async () => {
  const toy = await project(toyFiles([40, 40]));
  await toy.moveImages(choose(range(30)));
  await toy.moveImages(choose(range(40, 70)));
  await toy.predictRest();
  expect(await predictedLabels(toy)).toEqual(new Set(['Cluster 1', 'Cluster 2']));
  const { length } = await predictedRows(toy);
  expect((await toy.previewCounts()).notes.join()).toContain(`${length} objects whose label`);
});

test.each([[[12]], [[6, 6]]])('a classifier of %j examples is not sure of kinds that it never saw', async (sizes) => {
  const toy = await project(toyFiles([20, 20, 20, 20]));
  for (const [kind, size] of sizes.entries())
    await toy.labelImages(choose(range(20 * kind, 20 * kind + size)), `kind${kind}`);
  await toy.predictRest();
  const rows = await predictedRows(toy);
  const wrong = rows.filter((row) => !row.object_id.startsWith(row.predicted_label));
  expect(wrong.length).toBeGreaterThan(0);
  expect(wrong.filter((row) => row.score > 0.5)).toEqual([]);
});

test('earlier work that has not predicted yet passes on its ids', async () => {
  const toy = await project();
  await toy.startFromFile(file);
  const { details } = await readClassifier(await toy.exportClassifier());
  expect(details).toEqual([{ label: 'Copepoda', details: { ecotaxaId: '25828' } }]);
});
