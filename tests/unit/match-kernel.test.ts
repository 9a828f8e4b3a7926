import { range } from 'd3-array';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { simd } from '../../src/compute/cpu/simd.ts';
import { collect, correspondencesOf, cropOf } from '../../src/matching/correspondences.ts';
import { evaluate } from '../../src/matching/evaluation.ts';
import { Examiner } from '../../src/matching/examiner.ts';
import { againstBackground, borda, symmetrise } from '../../src/matching/pairs.ts';
import { GATES } from '../../src/matching/verification.ts';
import { seededRandom } from '../../src/math/random.ts';
import { tableOf } from './pair-tables.ts';

describe('RANSAC', () => {
  const options = { trials: 10_000, tolerance: 2, ...GATES };
  /** Doubled, turned a quarter, and shifted by (5, 7); the regions say `scale` and `angle`. */
  function correspondences(inliers, outliers, scale = 2, angle = Math.PI / 2) {
    const random = seededRandom(inliers);
    const anywhere = () => 500 * random();
    return Float32Array.from(
      range(inliers + outliers).flatMap((i) => {
        const [x, y] = [anywhere(), anywhere()];
        const point = i < inliers ? [5 - 2 * y, 7 + 2 * x] : [anywhere(), anywhere()];
        return [...point, x, y, scale * Math.cos(angle), scale * Math.sin(angle), 0.5];
      }),
    );
  }

  test.each([
    [2, 0],
    [3, 2],
    [4, 4],
    [9, 90],
    [30, 400],
  ])('finds %i inliers among %i outliers', (inliers, outliers) => {
    const { similarity, weight } = simd.consensus(correspondences(inliers, outliers), options);
    expect([...similarity]).toEqual([0, 2, 5, 7].map((value) => expect.closeTo(value, 1)));
    expect(weight).toBeCloseTo(inliers / 2, 1);
  });

  test.each([
    [1.1, 90],
    [3.6, 90],
    [2, 55],
    [2, -90],
  ])('drops every hypothesis when the regions say scale %f and %i degrees', (scale, degrees) => {
    expect(simd.consensus(correspondences(21, 0, scale, (degrees * Math.PI) / 180), options)).toMatchObject({
      weight: 0,
      tried: 210,
      passed: 0,
    });
  });
});

test('the rank-weighted kernel, worked by hand', () => {
  const frames = (...points) => Float32Array.from(points.flatMap(([x, y]) => [x, y, 2, 0]));
  // Features 0-3 are the query's, 4-8 another photo's, shifted by 10 but for 7, and 9 a third photo's.
  const collection = collect(
    [
      frames([0, 0], [100, 0], [0, 100], [100, 100]),
      frames([10, 0], [110, 0], [10, 100], [400, 9], [110, 100]),
      frames([5, 5]),
    ],
    [0, 1, 2],
  );
  // Own features take no rank, so the inliers rank 1, 2, 1 and, behind the stray match, 3.
  const rows = Int32Array.from(
    [
      [0, 1, 4, 9],
      [1, 9, 5, -1],
      [6, 2, -1, -1],
      [3, 9, 7, 8],
    ].flat(),
  );
  const score = (m) =>
    new Examiner(simd, collection, {
      m,
      weighting: 'rank',
      trials: 100,
      tolerance: 16,
      refits: 0,
      strict: false,
      ...GATES,
    }).examine(Uint32Array.of(0, 1, 2, 3), { k: 4, rows, distances: new Int32Array(16) }).matches;
  expect(score(3)).toEqual([{ crop: 1, score: expect.closeTo((1 + 1 / 2 + 1 + 1 / 3) / 4) }]);
  expect(score(2)).toEqual([{ crop: 1, score: expect.closeTo((1 + 1 / 2 + 1) / 4) }]);
});

test('the shortlist goes by the weight of a crop’s matches, and not by their number', () => {
  // The query has one feature, and the other crops three, none, one and two.
  const collection = collect(
    [3, 0, 1, 2, 1].map((features) => new Float32Array(4 * features)),
    [0, 1, 2, 3, 4],
  );
  // The margins are 9, 3 and 2, and then 1, 1 and 0.
  const neighbours = { k: 6, rows: Int32Array.of(3, 4, 5, 0, 1, 2), distances: Int32Array.of(1, 49, 64, 81, 81, 100) };
  function listed(shortlist) {
    const { runs } = correspondencesOf(collection, Uint32Array.of(6), neighbours, {
      m: 6,
      weighting: 'margin',
      shortlist,
    });
    return runs.map(({ crop }) => crop);
  }
  expect([1, 2, 3, 9, undefined].map(listed)).toEqual([[2], [2, 3], [0, 2, 3], [0, 2, 3], [0, 2, 3]]);
});

test('every feature knows its crop, among crops that are empty or end with a stretch', () => {
  const sizes = [0, 128, 0, 0, 1, 127, 300, 5, 0, 79, 1000, 0];
  const collection = collect(
    sizes.map((features) => new Float32Array(4 * features)),
    [...sizes.keys()],
  );
  const expected = sizes.flatMap((features, crop) => Array(features).fill(crop));
  expect(expected.map((_, feature) => cropOf(collection, feature))).toEqual(expected);
});

describe('pairs', () => {
  const search = (crop, among, scores) => ({
    crop,
    among,
    matches: Object.entries(scores).map(([other, score]) => ({ crop: Number(other), score })),
  });

  test('directions are averaged, and one that could not have been searched is not held against a pair', () => {
    const pairs = symmetrise([
      search(0, 'old', { 1: 6, 2: 2 }),
      search(1, 'old', { 0: 2 }),
      search(2, 'old', {}),
      search(3, 'new', { 0: 3 }),
    ]);
    expect([...pairs.bestFirst()]).toEqual([
      { a: 0, b: 1, score: 4 },
      { a: 0, b: 3, score: 3 },
      { a: 0, b: 2, score: 1 },
    ]);
  });

  test('a photo that matches everything a little falls behind a clear pair', () => {
    function scoreOf(a, b) {
      if (a === 0) return 5;
      return a === 1 && b === 2 ? 4 : 1;
    }
    const pairs = range(20).flatMap((a) => range(a + 1, 20).map((b) => ({ a, b, score: scoreOf(a, b) })));
    expect([...againstBackground(tableOf(pairs)).bestFirst()][0]).toMatchObject({ a: 1, b: 2 });
  });

  test('Borda count, worked by hand', () => {
    const ranking = (...others) => tableOf(others.map((b, place) => ({ a: 0, b, score: 1 / (1 + place) })));
    expect([...borda([ranking(1, 2, 3), ranking(2, 3)]).bestFirst()].map(({ b, score }) => [b, 6 * score])).toEqual([
      [2, 5],
      [1, 3],
      [3, 3],
    ]);
  });

  test('AP and top-1, worked by hand', () => {
    const truth = new Map([...'abcdef'].map((photo, i) => [photo, 'xxxyyz'[i]]));
    const scores = evaluate(
      ['ab', 'cd', 'a?', 'de', 'bf'].map((pair) => [...pair]),
      truth,
    );
    expect(scores).toMatchObject({ ap: (1 + 2 / 3) / 4, top1: 3 / 5, first100: 2 });
  });
});

test('the Hamming cut agrees with a plain sort', () => {
  const word = fc.integer({ min: 0, max: 2 ** 32 - 1 });
  const code = fc.array(word, { minLength: 4, maxLength: 4 });
  fc.assert(
    fc.property(
      fc.array(code, { minLength: 6, maxLength: 300, size: 'max' }),
      code,
      fc.integer({ min: 1, max: 40 }),
      (codes, query, m) => {
        const table = simd.codeTable(Uint32Array.from(codes.flat()), Uint32Array.of(0, 2, 2, 5, codes.length));
        const positions = new Int32Array(m);
        const count = table.nearest(Uint32Array.from(query), [3, 1, 0], m, positions);
        table.release();
        const distance = (i) =>
          codes[i].map((bits, j) => ((bits ^ query[j]) >>> 0).toString(2).replaceAll('0', '')).join('').length;
        expect([...positions.subarray(0, count)]).toEqual(
          [...range(5, codes.length), 0, 1].sort((a, b) => distance(a) - distance(b)).slice(0, m),
        );
      },
    ),
    { seed: 6 },
  );
});
