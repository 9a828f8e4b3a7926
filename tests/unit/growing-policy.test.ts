import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { matrix, row, squaredDistance } from '../../src/math/matrix.ts';
import { bestOffer } from '../../src/sorting/growing/offers.ts';
import { rankPass } from '../../src/sorting/growing/pass.ts';
import { Predictions, trainingInputOf } from '../../src/sorting/growing/predictions.ts';
import { growingQueue } from '../../src/sorting/growing/queue.ts';
import { isRetrainingDue } from '../../src/sorting/growing/retraining.ts';
import { rejectionRatios } from '../../src/sorting/ranking.ts';
import { SortState } from '../../src/sorting/state.ts';

// The policy needs no project: a state, some predictions and points on a line are enough.

const IMAGES = 100;
const COUNTS = { images: IMAGES, embedded: IMAGES, unsorted: 50, toValidate: 0 };

const line = (...values) => matrix(values.length, 1, Float32Array.from(values));
const decide = (state, ...changes) => state.apply({ verb: 'grow', clicks: 1, changes });

/** Each cluster is given as its name and its images. */
function stateOf(clusters) {
  const state = new SortState(IMAGES);
  for (const [cluster, images] of Object.entries(clusters)) {
    decide(
      state,
      { kind: 'create', cluster },
      { kind: 'accept', cluster, images },
      { kind: 'rename', cluster, name: cluster },
    );
  }
  return state;
}

/** Two grown labels of the same size. The classifier offers each twenty images, all with the probability given. */
function grown(probabilities) {
  const state = stateOf({ egg: range(5), worm: range(5, 10) });
  for (const cluster of ['egg', 'worm']) decide(state, { kind: 'finish', cluster, among: IMAGES });
  const shortlists = probabilities.map((probability, label) => ({
    images: Uint32Array.from(range(20), (i) => 20 + 20 * label + i),
    probabilities: new Float32Array(20).fill(probability),
  }));
  const predictions = new Predictions();
  predictions.update(trainingInputOf(state), shortlists);
  return { state, predictions, pageSize: 20, isLearning: true };
}

const queueOf = (situation, counts = COUNTS) => growingQueue(situation, counts).clusters.map(({ name }) => name);

test('a page ends where confidence does, and a sure stretch is leapt over in whole pages', () => {
  expect(bestOffer([...Array(20).fill(0.95), ...Array(40).fill(0.5)], 50)).toEqual({
    length: 20,
    purity: expect.closeTo(0.95),
    // 19 images for two clicks: one to accept, and one to remove the stray.
    imagesPerClick: expect.closeTo(9.5),
  });
  expect(bestOffer(Array(170).fill(0.99), 50).length).toBe(150);
  expect(bestOffer([0.9, 0.1, 0.2], 50)).toMatchObject({ length: 3, purity: expect.closeTo(0.4) });
  expect(bestOffer([], 50).imagesPerClick).toBe(0);
});

test('a candidate is penalised by how much nearer it is to a rejection than to a member', () => {
  expect([...rejectionRatios(line(1, 2), line(0), line(3))]).toEqual([1, 4]);
});

test('with no classifier, flagged clusters grow first, then the largest, and each only once', () => {
  const state = stateOf({ small: [0], large: [1, 2, 3], flagged: [4, 5] });
  const situation = { state, pageSize: 20, isLearning: false };
  decide(state, { kind: 'flag', cluster: 'flagged', flagged: true });
  expect(queueOf(situation)).toEqual(['flagged', 'large', 'small']);
  decide(state, { kind: 'finish', cluster: 'large', among: IMAGES });
  expect(queueOf(situation)).toEqual(['flagged', 'small']);
  expect(queueOf(situation, { ...COUNTS, images: 120, embedded: 120 })).toContain('large');
  expect(queueOf(situation, { ...COUNTS, unsorted: 0 })).toEqual([]);
});

test('the label whose page promises more for each click grows first', () => {
  expect(queueOf(grown([0.6, 0.99]))).toEqual(['worm', 'egg']);
  expect(queueOf(grown([0.99, 0.6]))).toEqual(['egg', 'worm']);
});

test('a label that the person moved on from waits for the next round', () => {
  const situation = grown([0.6, 0.99]);
  decide(situation.state, { kind: 'rest', cluster: 'worm' });
  expect(queueOf(situation)).toEqual(['egg']);
  situation.state.apply({ verb: 'cluster', clicks: 1, changes: [] });
  expect(queueOf(situation)).toEqual(['worm', 'egg']);
});

test('a page that was worse than expected lowers its own label’s promise', () => {
  const situation = grown([0.9, 0.89]);
  expect(queueOf(situation)).toEqual(['egg', 'worm']);
  situation.predictions.observe([situation.state.clusters.get('egg')], 0.9, 0.6);
  expect(queueOf(situation)).toEqual(['worm', 'egg']);
});

test('a pass by distance starts beside the centroid, and leaves out what is sorted, rejected or not embedded', async () => {
  const points = line(...range(IMAGES));
  const embedded = new Uint8Array(IMAGES).fill(1, 0, 60);
  const space = {
    embedded,
    vectors: async () => points,
    distancesTo: async (point) =>
      Float32Array.from(range(IMAGES), (image) => squaredDistance(row(points, image), point(points).values)),
  };
  const state = stateOf({ egg: [50, 51, 53], worm: [49] });
  decide(state, { kind: 'reject', cluster: 'egg', images: [54] });
  const { images } = await rankPass({ state, pageSize: 20, isLearning: false }, space, [state.clusters.get('egg')]);
  expect([...images.subarray(0, 4)]).toEqual([52, 48, 55, 47]);
  expect(images).toHaveLength(55);
});

test('the classifier trains again after a new cluster or an undo, and not after every click', () => {
  const state = stateOf({ egg: range(5) });
  const last = { time: 1, clicks: state.clicks, embedded: IMAGES, clusters: new Set(['egg']) };
  const now = { time: 2, embedded: IMAGES, isEmbedding: false };
  decide(state, { kind: 'accept', cluster: 'egg', images: [5] });
  expect(isRetrainingDue(last, state, now)).toBe(false);
  expect(isRetrainingDue({ ...last, clicks: state.clicks + 1 }, state, now)).toBe(true);
  expect(isRetrainingDue({ ...last, clusters: new Set() }, state, now)).toBe(true);
});
