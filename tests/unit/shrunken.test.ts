import { ascending } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matrix } from '../../src/math/matrix.ts';
import { extremesFirst, nearestFirst } from '../../src/sorting/ranking.ts';
import { clusterSettings, pageSize } from '../../src/sorting/schedule.ts';
import { shrink } from '../../src/sorting/shrunken.ts';

const partition = {
  centroids: matrix(4, 1),
  labels: Int32Array.from([0, 0, 0, 0, 0, 0, 1, 1, 1, 3]),
  distances: Float32Array.from([9, 4, 7, 5, 8, 6, 2, 3, 1, 0]),
};

test('cores are the nearest share, no smaller than the minimum, tightest first and stragglers last', () => {
  expect(shrink(partition, { coreShare: 0.5, smallestCore: 2 })).toEqual([[8, 6], [1, 3, 5], [9]]);
});

test('a core share of 1 is plain k-means', () => {
  expect(shrink(partition, { coreShare: 1, smallestCore: 1 }).flat().sort()).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
});

test('ranking agrees with a comparison sort', () => {
  fc.assert(
    fc.property(fc.float32Array({ min: 0, noNaN: true, maxLength: 200 }), fc.nat(200), (distances, limit) => {
      const expected = [...distances.keys()].filter((i) => i % 3 > 0);
      expected.sort((a, b) => ascending(distances[a], distances[b]) || a - b);
      expect([...nearestFirst(distances, (i) => i % 3 > 0, limit)]).toEqual(expected.slice(0, limit));
    }),
    { seed: 4 },
  );
});

test('members are dealt from both ends of their long axis', () => {
  const along = [3, 0, 10, 6, 1];
  const members = matrix(5, 2, Float32Array.from(along.flatMap((t, i) => [t + 0.1 * (i % 2), 50 - t])));
  expect(extremesFirst(members).map((member) => along[member])).toBeOneOf([
    [0, 10, 1, 6, 3],
    [10, 0, 6, 1, 3],
  ]);
  expect(extremesFirst(matrix(3, 2)).sort()).toEqual([0, 1, 2]);
});

test('settings follow the size of the data', () => {
  for (const images of [1, 5, 800, 30_000, 1e6]) {
    const first = clusterSettings(images, 0, {});
    const second = clusterSettings(images, 1, {});
    expect(first.k).toBeGreaterThanOrEqual(1);
    expect(second.k).toBeGreaterThanOrEqual(first.k);
    expect(second.k).toBeLessThanOrEqual(images);
  }
  expect([800, 30_000, 1e6].map(pageSize)).toEqual([10, 50, 50]);
});

test.each([{ k: 0 }, { k: 2.5 }, { k: 1e9 }, { coreShare: 0 }, { coreShare: NaN }, { iterations: -1 }])(
  'the setting %o is refused',
  (chosen) => expect(() => clusterSettings(1000, 0, chosen)).toThrow(/must be/),
);
