import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { simd } from '../../src/compute/cpu/simd.ts';
import { writeDescriptor } from '../../src/formats/descriptor.ts';
import { siftFeatures } from '../../src/matching/features.ts';
import { coincidingRegions } from '../../src/matching/learning/coinciding.ts';
import { quantiseDescriptors } from '../../src/matching/learning/descriptor.ts';
import { patchesAt } from '../../src/matching/learning/patches.ts';
import { PATCHES } from '../../src/matching/locating.ts';
import { withChains, withEarlier } from '../../src/matching/pairs.ts';
import { earlierPass } from '../../src/project/match/search/passes.ts';
import { applyAffine } from '../../src/math/affine.ts';
import { matrix } from '../../src/math/matrix.ts';
import { planeOf } from '../../src/math/plane.ts';
import { seededRandom } from '../../src/math/random.ts';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { hashOfNetwork } from '../../src/training/hash.ts';
import { boundProject } from './bound-project.ts';
import { tableOf } from './pair-tables.ts';
import { pattern } from './synthetic-photos.ts';
import { cropsCalled, drawingMachine, drawWhale, HERD, judge, photos, RESIGHTINGS, run } from './toy-whales.ts';

const SIZE = { width: 400, height: 200 };
const featuresOf = (image) => siftFeatures(simd, image, { regions: 'round', upright: true, most: 400 });
const pointOf = ({ frames }, i) => [frames[4 * i], frames[4 * i + 1]];

test('regions coincide only where the same spot of the animal is, and two animals have none', async () => {
  const view = [0.9, 0.05, -0.08, 1.05, 20, -6];
  const [plain, slanted, other] = [pattern(1, SIZE), pattern(1, SIZE, view), pattern(2, SIZE)].map(featuresOf);
  const { regions, turn } = await coincidingRegions(inProcessCompute(), simd, plain, slanted);
  expect(regions.length).toBeGreaterThan(100);
  expect(turn).toBeCloseTo(Math.atan2(0.13, 1.95), 1);
  for (const [i, j] of regions) {
    const [x, y] = applyAffine(view, pointOf(slanted, j));
    const sigma = plain.frames[4 * i + 2];
    expect(Math.hypot(x - pointOf(plain, i)[0], y - pointOf(plain, i)[1])).toBeLessThan(4 + sigma);
  }
  expect(await coincidingRegions(inProcessCompute(), simd, plain, other)).toBeUndefined();
});

test('a patch turns with its frame, and is the same in any light', () => {
  const image = pattern(3, SIZE);
  const upsideDown = { ...SIZE, values: image.values.toReversed().map((grey) => 0.5 * (grey + 4) - 4) };
  const plain = patchesAt(simd, image, Float32Array.of(200, 100, 1.5, 0)).values;
  const turned = patchesAt(simd, upsideDown, Float32Array.of(199, 99, -1.5, 0)).values;
  expect(Math.max(...plain.map((value, at) => Math.abs(value - turned[at])))).toBeLessThanOrEqual(1);
  expect(Math.hypot(...plain) / 32).toBeCloseTo(32, 0);
});

test('on a flank, marks come from the middle of the animal, unless it has too few there', () => {
  const size = { width: 800, height: 400 };
  const image = pattern(4, size, [1, 0, 0, 1, 0, 0]);
  image.values.forEach((grey, at, all) => (all[at] = grey + 40 * Math.sin(at * at)));
  function farthest(level) {
    const mask = planeOf(32, 16, () => level);
    const { frames, descriptors } = siftFeatures(simd, image, { regions: 'round', upright: false, most: 400, mask });
    const places = range(descriptors.rows).map((i) => pointOf({ frames }, i));
    return Math.max(...places.map(([x, y]) => 2 * Math.hypot(x / 800 - 0.5, y / 400 - 0.5)));
  }
  expect(farthest(0.85)).toBeLessThan(0.8);
  expect(farthest(0.2)).toBeGreaterThan(1.1);
});

test('a chain raises its ends to just under its weaker link, and weak links make none', () => {
  const pair = (a, b, score) => ({ a, b, score });
  const chained = withChains(tableOf([pair(0, 1, 0.9), pair(1, 2, 0.8), pair(2, 3, 0.3), pair(0, 2, 0.2)]));
  expect([...chained.bestFirst()]).toEqual([pair(0, 1, 0.9), pair(1, 2, 0.8), pair(0, 2, 0.88 * 0.8), pair(2, 3, 0.3)]);
});

test('a pair keeps most of its earlier score, unless it now looks like two animals or is gone', () => {
  const pair = (a, b, score) => ({ a, b, score });
  const earlier = [{ crop: 4, matches: [0, 1, 2, 3].map((crop) => ({ crop, score: 0.9 })) }];
  const now = tableOf([pair(0, 4, 0.95), pair(5, 6, 0.5), pair(1, 4, 0.3), pair(2, 4, 0.2)]);
  expect([...withEarlier(now, earlier).bestFirst()]).toEqual([
    pair(0, 4, 0.95),
    pair(1, 4, 0.88 * 0.9),
    pair(5, 6, 0.5),
    pair(2, 4, 0.2),
  ]);
});

/** Its `good` network averages each patch down to 8 by 8, and any other gives noise. Its teacher sees an animal left of 360. */
function improvingMachine() {
  const random = seededRandom(1);
  return Object.assign(drawingMachine(), {
    patches: async ({ blob }, box, _, frames) => patchesAt(simd, drawWhale(await blob.text(), box), frames),
    async openDescriber(network) {
      const isGood = (await network.text()) === 'good';
      async function describe({ rows, values }) {
        const vectors = matrix(rows, 64);
        values.forEach((value, at) => {
          const cell = 64 * (at >> 10) + 8 * ((at >> 7) & 7) + ((at >> 2) & 7);
          vectors.values[cell] += isGood ? value : random() - 0.5;
        });
        return quantiseDescriptors(vectors);
      }
      return { describe, stop() {} };
    },
    view: async (_, window) => window,
    openNetwork: async () => ({
      async maps({ x0, x1 }) {
        const { values } = planeOf(PATCHES.width, PATCHES.height, (u) => (x0 + u * (x1 - x0) < 360 ? 1 : -1));
        return [{ map: matrix(values.length, 1, values) }];
      },
      stop() {},
    }),
  });
}

async function fileOf(text, preset = 'flukes') {
  const network = new Blob([text]);
  const descriptor = { hash: await hashOfNetwork(network), preset, isUpright: true, pairs: 99 };
  return writeDescriptor({ descriptor, network });
}

const herd = async (names = HERD) => (await boundProject('match', improvingMachine)).drop(photos(...names));
const settingsOf = async (toy) => (await toy.overview()).settings;
async function settled(toy, options) {
  await toy.match(options);
  await toy.finished('match', 'improve');
  return toy;
}

test('a few photos learn nothing, and rank as they do with learning off', async () => {
  const toy = await settled(await herd());
  const learning = await (await toy.exportRun()).text();
  expect(await settingsOf(toy)).toMatchObject({ isImproving: false });
  await settled(toy, { preset: 'flukes', method: 'default', learning: false });
  expect(await (await toy.exportRun()).text()).toBe(learning);
});

test('a saved descriptor that loses its test changes nothing', async () => {
  const names = range(8).flatMap((whale) => [`${whale}-1-0`, `${whale}-2-0`]);
  const toy = await settled(await herd(names));
  const before = await (await toy.exportRun()).text();
  await toy.importDescriptor(await fileOf('bad'));
  await toy.finished('improve');
  const { descriptor, offeredDescriptor, learning } = await settingsOf(toy);
  expect(learning.test.learned).toBeLessThan(0.05);
  expect([descriptor, offeredDescriptor]).toEqual([undefined, undefined]);
  expect(await (await toy.exportRun()).text()).toBe(before);
  expect(await toy.project.stores.descriptors.keys()).toEqual([]);
});

test('a saved descriptor is not used until there are pairs to test it on', async () => {
  const toy = await herd(['1-1-0', '2-1-0']);
  await toy.importDescriptor(await fileOf('bad'));
  expect(await settingsOf(await settled(toy))).toMatchObject({ offeredDescriptor: { pairs: 99 } });
  await settled(await toy.drop(photos(...range(8).flatMap((whale) => [`${whale}-1-0`, `${whale}-2-0`]))));
  const { descriptor, offeredDescriptor } = await settingsOf(toy);
  expect([descriptor, offeredDescriptor]).toEqual([undefined, undefined]);
});

test('a saved descriptor serves a small project, its later photos and Identify, but not the paper’s methods', async () => {
  const toy = await herd(HERD.slice(1));
  await expect(toy.importDescriptor(new Blob(['words']))).rejects.toThrow('not a descriptor');
  await toy.importDescriptor(await fileOf('good'));
  // The toy network cannot beat RootSIFT, so it is let through.
  await toy.project.settings.change({
    offeredDescriptor: { ...(await settingsOf(toy)).offeredDescriptor, isTested: true },
  });
  await settled(toy);
  expect((await settingsOf(toy)).descriptor).toMatchObject({ pairs: 99 });
  await settled(await toy.drop(photos(HERD[0])));
  expect((await run(toy)).slice(0, 4).sort()).toEqual(RESIGHTINGS);
  const [asked, twin] = await cropsCalled(toy, '2-1-0', '2-2-0');
  expect((await toy.identifyCrop(asked)).candidates[0].crops.map(({ id }) => id)).toEqual([twin]);
  expect(toy.project.desk.open.extractor.network).toMatchObject({ pairs: 99 });

  const learned = await (await toy.exportRun()).text();
  const plain = await settled(await herd());
  await settled(toy, { preset: 'flukes', method: 'default', learning: false });
  expect(await (await toy.exportRun()).text()).not.toBe(learned);
  for (const project of [toy, plain]) await settled(project, { preset: 'flukes', method: 'fisher' });
  expect(await (await toy.exportRun()).text()).toBe(await (await plain.exportRun()).text());

  const restored = async (holds) => boundProject('match', improvingMachine, await restore(await backUp(toy.id, holds)));
  expect((await settingsOf(await restored('whole'))).descriptor).toMatchObject({ pairs: 99 });
  expect((await settingsOf(await restored('decisions'))).descriptor).toBeUndefined();
});

test('rechecked boxes come into use together, with the pairs and verdicts kept throughout', async () => {
  const toy = await herd();
  const { finder, crops } = toy.project;
  const mask = planeOf(32, 16, () => 1);
  await finder.saveTrained({ teacher: { weights: Float32Array.of(1), bias: 0 }, corrections: 0, photos: 10 });
  for (const { photo, box } of crops.list()) await finder.addFinding(photo, { box, mask, by: 'student' });
  await settled(toy);
  await judge(toy, '2-1-0', '2-2-0', 'same');
  const ids = crops.list().map(({ id }) => id);
  const before = await run(toy);

  const meanwhile = [];
  const { localFeatures } = toy.machine;
  toy.machine.canLoad = async () => true;
  toy.machine.localFeatures = async (...rest) => {
    meanwhile.push(await run(toy));
    return localFeatures(...rest);
  };
  await settled(toy);
  expect(meanwhile).toEqual(HERD.map(() => before));

  const reloaded = await toy.reload();
  const after = reloaded.project.crops.list();
  expect(after.map(({ id }) => id)).toEqual(ids);
  for (const { box } of after) expect(Math.abs(box.x1 - 365)).toBeLessThan(15);
  expect((await run(reloaded)).slice(0, 4).sort()).toEqual(RESIGHTINGS);
  expect(await reloaded.overview()).toMatchObject({ unsearched: 0, verdicts: 1, individuals: 1 });

  // The earlier scores follow each crop to its new box.
  const earlier = await reloaded.project.searches.of(earlierPass(reloaded.project.settings.current.options));
  const kept = [...earlier].flatMap(([signature, { others }]) => [signature, ...others]);
  expect(kept.length).toBeGreaterThanOrEqual(2 * RESIGHTINGS.length);
  expect(after.map(({ signature }) => signature)).toEqual(expect.arrayContaining(kept));
});
