import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { simd } from '../../src/compute/cpu/simd.ts';
import { matrix, row, takeRows } from '../../src/math/matrix.ts';
import { seededRandom } from '../../src/math/random.ts';
import { forward } from '../../src/sorting/learning/layers.ts';
import { unitRows } from '../../src/sorting/learning/losses.ts';
import { train, trainLayers } from '../../src/sorting/learning/training.ts';
import { nccF1 } from '../../src/sorting/ncc.ts';
import { toyFiles, toyProject } from './toy-project.ts';

/** Two kinds that differ in whether the first two values have one sign, beside ten values of pure noise. */
function crossed(images, seed) {
  const random = seededRandom(seed);
  const view = matrix(images, 12);
  for (const i of range(images)) {
    const signal = [i & 1, (i >> 1) & 1].map((bit) => 4 * bit - 2);
    row(view, i).set([...signal, ...range(10).map(() => 8 * random() - 4)]);
  }
  return view;
}

const score = (vectors, kindOf) => nccF1(inProcessCompute(), vectors, range(vectors.rows).map(kindOf).map(String));

test.each([
  ['pca', 128],
  ['single', 8],
  ['multi', 8],
])(
  'a supervised head (%s) parts kinds that no centroid can, on images that it never saw',
  async (projection, columns) => {
    const kindOf = (i) => (i ^ (i >> 1)) & 1;
    const lesson = {
      views: [crossed(400, 1)],
      labels: Int32Array.from(range(400), kindOf),
      projection,
      dimensions: 8,
      seed: 0,
    };
    const unseen = crossed(400, 2);
    const vectors = unitRows(
      forward(
        simd,
        trainLayers(simd, lesson, () => {}),
        unseen,
      ),
    );
    expect(vectors.columns).toBe(columns);
    expect(await score(unseen, kindOf)).toBeLessThan(0.65);
    expect(await score(vectors, kindOf)).toBeGreaterThan(0.95);
  },
);

test('a self-supervised head keeps what the views share, and drops what they do not', async () => {
  const views = [1, 2, 3].map((seed) => crossed(400, seed));
  const layers = trainLayers(simd, { views, projection: 'single', dimensions: 8, seed: 0 }, () => {});
  const unseen = crossed(400, 4);
  async function neighboursAlike(vectors) {
    const { rows } = await (await inProcessCompute().load(vectors)).nearest(vectors, 2);
    return range(400).filter((i) => rows[2 * i + 1] % 4 === i % 4).length / 400;
  }
  expect(await neighboursAlike(unseen)).toBeLessThan(0.9);
  expect(await neighboursAlike(unitRows(forward(simd, layers, unseen)))).toBeGreaterThan(0.95);
});

test('training stops early, and goes back to the parameters that did best on held-out examples', () => {
  const value = new Float32Array(1);
  const [trained, checked] = [new Set(), new Set()];
  const objective = {
    parameters: [value],
    gradients: (batch) => (batch.forEach((example) => trained.add(example)), [Float32Array.of(-1)]),
    check: (examples) => (examples.forEach((example) => checked.add(example)), Math.abs(value[0] - 1)),
  };
  const steps = train(objective, { examples: 200, steps: 1000, rate: 0.01, random: seededRandom(0), onProgress() {} });
  expect(steps).toBe(300);
  expect(value[0]).toBeCloseTo(1, 1);
  expect(trained.size).toBe(180);
  expect(checked.size).toBe(20);
  expect([...checked].filter((example) => trained.has(example))).toEqual([]);
});

async function trained(learned) {
  const toy = await (await toyProject()).drop(toyFiles([20, 20, 20]));
  await toy.adoptFolders(['kind0', 'kind1']);
  await toy.configure({ dimensions: 6 });
  await toy.trainHead({ learned, projection: 'single' });
  await toy.finished('train');
  return toy;
}

test.each(['supervised', 'unsupervised'])('a %s head keeps every decision, and outlives a reload', async (learned) => {
  const toy = await trained(learned);
  const vectors = await toy.project.features.space.vectors();
  const again = await toy.reload();
  expect(await again.overview()).toMatchObject({
    sorted: 40,
    head: { learned, images: learned === 'supervised' ? 40 : 60 },
  });
  expect(await again.project.features.space.vectors()).toEqual(vectors);
  await again.dropHead();
  expect(await again.project.features.space.vectors()).not.toEqual(vectors);
  expect(await again.overview()).toMatchObject({ sorted: 40, head: undefined });
});

test('a saved head gives the same vectors in another project, and switches to its model', async () => {
  const source = await trained('supervised');
  const target = await (await toyProject()).drop(toyFiles([5]));
  await target.chooseRecipe('paper');
  await target.importHead(await source.exportHead());
  await target.finished('embed');
  expect((await target.overview()).recipe).toBe('specimen');
  expect(await target.project.features.space.vectors()).toEqual(
    takeRows(await source.project.features.space.vectors(), range(5)),
  );

  const text = await (await source.exportHead()).text();
  await expect(target.importHead(new Blob([text.slice(0, 999)]))).rejects.toThrow(/not a head/);
  await expect(target.importHead(new Blob([text.replace('specimen-', 'other-')]))).rejects.toThrow(/Train it again/);
});

test('supervised training needs labels, and a cancelled one changes nothing', async () => {
  const toy = await (await toyProject()).drop(toyFiles([30, 30]));
  await expect(toy.trainHead({ learned: 'supervised', projection: 'pca' })).rejects.toThrow(/two labels/);
  await toy.trainHead({ learned: 'unsupervised', projection: 'pca' });
  await toy.cancel('train');
  expect(await toy.overview()).toMatchObject({ head: undefined, jobs: [] });
});

test('supervised training takes at most 1,000 images of a class', async () => {
  const toy = await (await toyProject()).drop(toyFiles([1100, 30]));
  await toy.adoptFolders(['kind0', 'kind1']);
  await toy.trainHead({ learned: 'supervised', projection: 'pca' });
  await toy.finished('train');
  expect((await toy.overview()).head.images).toBe(1030);
});
