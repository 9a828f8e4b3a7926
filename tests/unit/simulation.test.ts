import { range, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { matrix } from '../../src/math/matrix.ts';
import { nccF1 } from '../../src/sorting/ncc.ts';
import { toyFiles, toyImage, toyProject } from './toy-project.ts';

async function simulate(files, options) {
  const toy = await (await toyProject()).drop(files);
  const { files: written, rounds } = await toy.benchmark('simulationFiles', { chosen: {}, ...options });
  const actions = (await written['actions.jsonl'].text())
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { toy, actions, last: rounds.at(-1), rounds };
}

test('NCC-F1, worked by hand', async () => {
  // The centroids are 3 and 9, so the 7 is taken for b: F1 is 4/5 for a and 4/5 for b.
  expect(await nccF1(inProcessCompute(), matrix(5, 1, Float32Array.of(0, 2, 7, 8, 10)), [...'aaabb'])).toBeCloseTo(0.8);
});

test('clicks, worked by hand: a core of 12, then 12 pages of 50 by leaps', async () => {
  const { actions, last, toy } = await simulate(toyFiles([612]), { plain: true });
  expect(actions.map(({ kind }) => kind)).toEqual(['cluster', 'approve', ...Array(5).fill('accept')]);
  expect(last).toMatchObject({ completeness: 1, clusters: 1, clicks: 7, efficiency: 612 / 7, precision: 1 });
  expect(await toy.overview()).toMatchObject({ sorted: 0, time: 0 });
});

test.each([
  // One for the key, ten for the wrong images, and one for the name.
  [0.9, 'approve', 12],
  [0.8, 'dissolve', 1],
])('a cluster of 100 with purity %f is met with: %s, for %i clicks', async (purity, kind, clicks) => {
  const files = Object.fromEntries(range(100).map((i) => [`${i < 100 * purity ? 'a' : 'b'}/${i}.gif`, toyImage(0, i)]));
  expect((await simulate(files, { chosen: { k: 1, coreShare: 1 } })).actions[1]).toEqual({ kind, clicks });
});

test('it stops after six rounds, or before the action that would pass the budget', async () => {
  // Two classes that look the same can never be sorted purely.
  const files = Object.fromEntries(range(400).map((i) => [`${i % 3 ? 'a' : 'b'}/${i}.gif`, toyImage(0, i)]));
  expect((await simulate(files, { plain: true })).rounds).toHaveLength(6);
  const { actions, last } = await simulate(files, { clicks: 60 });
  expect(sum(actions, ({ clicks }) => clicks)).toBe(last.clicks);
  expect(last.clicks).toBeLessThanOrEqual(60);
  expect(last.clicks).toBeGreaterThan(54);
});

test('a comparison runs every clusterer on the person’s own labels alone, and keeps their decisions', async () => {
  const toy = await (await toyProject()).drop(toyFiles([80, 80, 80]));
  await toy.adoptFolders(['kind0', 'kind1']);
  await toy.compare('labels', ['paper']);
  await toy.finished('compare');
  const { images, clusterers, features } = await (await toy.reload()).latestComparison();
  expect(images).toBe(160);
  expect(clusterers.map(({ scores }) => scores.completeness > 0.9 && scores.objectPrecision > 0.9)).toEqual([
    true,
    true,
    true,
    true,
  ]);
  expect(features.map(({ recipe, scores }) => [recipe, scores[0].f1])).toEqual([
    ['specimen', 1],
    ['paper', 1],
  ]);
  expect(await (await toyProject(toy.id)).overview()).toMatchObject({ sorted: 160, time: 1 });
});

test('heads are compared under each condition, a saved one among them, and the project keeps its own vectors', async () => {
  const teacher = await (await toyProject()).drop(toyFiles([40, 40, 40]));
  await teacher.adoptFolders(['kind0', 'kind1', 'kind2']);
  await teacher.trainHead({ learned: 'supervised', projection: 'single' });
  await teacher.finished('train');
  const saved = new File([await teacher.exportHead()], 'harbour.baleen-head');

  const toy = await (await toyProject()).drop(toyFiles([30, 30, 30]));
  await toy.compare('folders', [], [saved]);
  await toy.finished('compare');
  const { heads } = await toy.latestComparison();
  expect(heads.map(({ name, f1 }) => [name, Object.keys(f1).join()])).toEqual([
    ['No head', 'pca,unreduced'],
    ['Transfer from harbour', 'single'],
    ['Self-supervised', 'pca,unreduced,single,multi'],
    ['Supervised', 'pca,unreduced,single,multi'],
    ['Fully supervised (upper limit)', 'pca,unreduced'],
  ]);
  // The toy kinds lie far apart, so labels must tell them apart perfectly.
  expect(Object.values(heads[3].f1)).toEqual([1, 1, 1, 1]);
  expect((await toy.overview()).head).toBeUndefined();

  await toy.chooseRecipe('paper');
  await toy.finished('embed');
  await expect(toy.compare('folders', [], [saved])).rejects.toThrow('another model’s features');
});

test('the last mile offers a rejected image its next label, then a cluster of its own, and so reaches every image', async () => {
  const toy = await (await toyProject()).drop(toyFiles([15, 15, 4]));
  for (const kind of [0, 1])
    await toy.moveImages({ selected: [15 * kind], seen: [], clicks: 1 }, undefined, `kind${kind}`);
  for (let pass = 0; pass < 3; pass++) {
    await toy.predictRest('all');
    for (let next; (next = await toy.nextCandidate());) {
      const selected = [...next.images].filter(
        (image) => next.into && next.into.name !== `kind${Math.floor(image / 15)}`,
      );
      await toy.approve({
        candidate: next.id,
        selection: 'remove',
        selected,
        seen: [],
        clicks: 1,
        name: 'kind2',
        flagged: false,
      });
    }
  }
  expect((await toy.rows()).filter(([path, , label]) => !path.startsWith(`${label}/`))).toEqual([]);
});
