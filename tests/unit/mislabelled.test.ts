import { range, rollup } from 'd3-array';
import { expect, test } from 'vitest';
import { simd } from '../../src/compute/cpu/simd.ts';
import { matrix, row } from '../../src/math/matrix.ts';
import { trainFolds } from '../../src/sorting/learning/cross-validation.ts';
import { labelsWithin, Suspects, trainingSample } from '../../src/sorting/mislabelled.ts';
import { toyFiles, toyProject } from './toy-project.ts';

test('the training sample is bounded, cuts only large labels short, and leaves tiny ones out', () => {
  const labels = Int32Array.from([1000, 500, 20, 7].flatMap((size, label) => Array(size).fill(label)));
  const sample = trainingSample(Uint32Array.from(labels.keys()), labels, 220);
  const sizes = rollup(
    sample,
    ({ length }) => length,
    (image) => labels[image],
  );
  expect([...sizes.keys()]).toEqual([0, 1, 2]);
  expect(sizes.get(2)).toBe(20);
  expect(sample.length).toBeGreaterThan(190);
  expect(sample.length).toBeLessThanOrEqual(220);
});

test('a label includes those below it', () => {
  expect(labelsWithin(['a/b/c', 'a', 'ab', 'a/d'])).toEqual([[0], [0, 1, 3], [2], [3]]);
});

test('a wrong label is found even where training could learn it by heart', () => {
  // Each image has a feature of its own, besides that of its kind. Image 5 is of kind 0 and has label 1.
  const images = Uint32Array.from(range(40));
  const inputs = matrix(40, 44);
  for (const image of images) {
    row(inputs, image)[image < 20 ? 0 : 1] = 4;
    row(inputs, image)[4 + image] = 4;
  }
  const labels = Int32Array.from(images, (image) => Number(image >= 20 || image === 5));
  const classifiers = trainFolds(simd, { inputs, labels, labelCount: 2, seed: 0 }, () => undefined);
  const suspects = new Suspects(simd, classifiers, images, labels, [[0], [1]]);
  suspects.score(images, inputs);
  expect(suspects.ranked()).toMatchObject([{ image: 5, given: 1, likely: 0 }]);
});

async function search(toy) {
  await toy.findMislabelled();
  await toy.finished('doubt');
  return toy.countMislabelled();
}

test('doubtful labels are kept or corrected, and what was answered does not come back', async () => {
  const toy = await (await toyProject()).drop(toyFiles([100, 100, 100]));
  const label = (name, selected) => toy.moveImages({ selected, seen: [], clicks: 1 }, undefined, name);
  const a = await label('a', [...range(1, 100), 100]);
  await expect(toy.findMislabelled()).rejects.toThrow('needs two labels');
  await label('b', [...range(101, 200), 200]);
  await label('c', [...range(201, 300), 0]);
  expect(await toy.countMislabelled()).toBeUndefined();
  const before = await toy.rows();
  expect(await search(toy)).toBe(3);
  expect(await toy.rows()).toEqual(before);

  await toy.renameCluster(a, 'A');
  const shown = {};
  for (let item; (item = await toy.nextMislabelled());) {
    const { image, own, suggested } = item;
    shown[image] = [own.title, suggested.title];
    await toy.answerMislabelled(image, { 0: suggested.id, 100: own.id }[image]);
  }
  expect(shown).toEqual({ 0: ['c', 'A'], 100: ['A', 'b'], 200: ['b', 'c'] });
  const { state } = toy.project.journal;
  expect([0, 100, 200].map((image) => [state.clusterOf(image)?.name, state.seen[image]])).toEqual([
    ['A', 1],
    ['A', 1],
    [undefined, 0],
  ]);
  // The queue is no random sample, so its answers must stay out of the audit.
  expect((await toy.auditReport()).confusion).toEqual([]);

  await toy.reverse('undo');
  expect(await toy.countMislabelled()).toBe(1);
  await toy.reverse('redo');
  expect(await search(await toy.reload())).toBe(0);
});
