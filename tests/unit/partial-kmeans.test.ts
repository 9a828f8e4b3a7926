import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { matrix } from '../../src/math/matrix.ts';
import { seededRandom } from '../../src/math/random.ts';
import { partialKmeans } from '../../src/sorting/partial-kmeans.ts';
import { toyFiles, toyProject } from './toy-project.ts';

const line = (...values) => matrix(values.length, 1, Float32Array.from(values));
const run = (free, approved, options) =>
  partialKmeans(inProcessCompute(2), free, approved, {
    k: 1,
    iterations: 10,
    noiseShare: 0,
    random: seededRandom(3),
    ...options,
  });

test('approved members hold their centroid, and the noise share is left out, worked by hand', async () => {
  // Everything but the 4 is forbidden there, so the new centroid takes the rest.
  const approved = { means: line(0), sizes: [3], forbidden: new Map([1, 2, 3, 4, 5].map((point) => [point, [0]])) };
  const free = line(4, 100, 102, 100, 102, 1);
  const all = await run(free, approved);
  expect([...all.labels]).toEqual([0, 1, 1, 1, 1, 1]);
  expect([...all.centroids.values]).toEqual([(3 * 0 + 4) / 4, (404 + 1) / 5]);
  expect([...(await run(free, approved, { noiseShare: 0.1 })).centroids.values]).toEqual([1, 101]);
});

test('each point gets its nearest allowed centroid, never a forbidden one', () => {
  const free = fc.array(fc.tuple(fc.nat(30), fc.subarray([0, 1, 2])), { minLength: 1, maxLength: 60 });
  return fc.assert(
    fc.asyncProperty(free, fc.integer({ min: 1, max: 4 }), async (points, k) => {
      const forbidden = new Map(points.map(([, list], i) => [i, list]).filter(([, list]) => list.length > 0));
      const { labels, centroids } = await run(
        line(...points.map(([x]) => x)),
        { means: line(5, 15, 25), sizes: [1, 4, 90], forbidden },
        { k, noiseShare: 0.1 },
      );
      points.forEach(([x, list], i) => {
        const allowed = [...centroids.values].filter((_, centroid) => !list.includes(centroid));
        expect(list).not.toContain(labels[i]);
        expect(Math.abs(x - centroids.values[labels[i]])).toBeCloseTo(
          Math.min(...allowed.map((centroid) => Math.abs(x - centroid))),
          4,
        );
      });
    }),
    { seed: 9 },
  );
});

test('in a project, a round never moves an approved image or proposes a rejected one', async () => {
  const toy = await (await toyProject()).drop(toyFiles([30, 30, 30]));
  const some = fc.uniqueArray(fc.nat(89), { minLength: 1, maxLength: 25 });
  let extended = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(some, some), { minLength: 1, maxLength: 3 }), async (edits) => {
      for (const [members, removed] of edits) {
        await toy.moveImages({ selected: [...members, ...removed], seen: [], clicks: 1 });
        await toy.removeImages({ selected: removed, seen: [], clicks: 1 });
      }
      const { state } = toy.project.journal;
      const owners = state.owners.slice();
      await toy.cluster({ algorithm: 'partial', k: 2, coreShare: 1 });
      expect(state.owners).toEqual(owners);
      const proposals = await toy.project.rounds.candidates(state.round.id);
      expect(proposals.flatMap(({ images }) => [...images]).sort()).toEqual(
        [...owners.keys()].filter((image) => !owners[image]).sort(),
      );
      for (const { images, into } of proposals.filter(({ into }) => into)) {
        extended++;
        expect([...images].filter((image) => state.clusters.get(into).rejected.has(image))).toEqual([]);
      }
      while (await toy.reverse('undo'));
    }),
    { seed: 10, numRuns: 40 },
  );
  expect(extended).toBeGreaterThan(10);
});
