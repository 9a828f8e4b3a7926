import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { simd } from '../../src/compute/cpu/simd.ts';
import { edgeSearcher } from '../../src/matching/edge-search.ts';
import { Examiner } from '../../src/matching/examiner.ts';
import { siftFeatures } from '../../src/matching/features.ts';
import { compose } from '../../src/math/affine.ts';
import { boxToPhoto } from '../../src/math/box.ts';
import { boundProject } from './bound-project.ts';
import { pattern } from './synthetic-photos.ts';

const SIZE = { width: 384, height: 192 };
const seen = new Map();

/**
 * A photo is 400 by 200, and its bytes say which whale it shows, on which day and in which
 * frame. The top of it is the whale's pattern and the rest that day's sea, so only frames of one day agree all over.
 */
export function drawWhale(text, box) {
  const [whale, day, frame] = text.split(' ').slice(1).map(Number);
  const view = compose([1, 0.02 * (day % 3), 0, 1, 3 * frame, 0], boxToPhoto(box, SIZE));
  const image = pattern(whale, SIZE, view);
  image.values.set(pattern(1000 * day + whale, SIZE, view).values.subarray(75 * SIZE.width), 75 * SIZE.width);
  return image;
}

/** Stands in for the workers. */
export function drawingMachine() {
  const compute = inProcessCompute();
  const machine = {
    threads: 1,
    extracted: 0,
    searched: 0,
    compute: async () => compute,
    canLoad: async () => false,
    cutOut: async ({ blob }) => blob,
    inspect: async (_, { width, height }) => ({ width, height }),
    async localFeatures({ blob }, box, _, options) {
      machine.extracted++;
      const text = await blob.text();
      const key = JSON.stringify([text, box, options]);
      if (!seen.has(key)) seen.set(key, siftFeatures(simd, drawWhale(text, box), { ...options, most: 250 }));
      return seen.get(key);
    },
    edgeSearchers: async (...rest) => edgeSearcher(simd, ...rest),
    async examiners(collection, scoring, index) {
      const examiner = new Examiner(simd, collection, scoring, index);
      function examine(...rest) {
        if (scoring.weighting !== 'count') machine.searched++;
        return examiner.examine(...rest);
      }
      return {
        examine: async (...rest) => examine(...rest),
        search: async (...rest) => examiner.search(...rest),
        stop() {},
      };
    },
  };
  return machine;
}

/** Names are whale, day and frame: `3-1-0`. */
export const photos = (...names) =>
  Object.fromEntries(
    names.map((name) => [`${name}.gif`, Buffer.from(`GIF89a\x90\x01\xc8\x00 ${name.replaceAll('-', ' ')}`, 'latin1')]),
  );
export const HERD = ['1-1-0', '1-2-0', '1-3-0', '2-1-0', '2-2-0', '3-1-0', '4-1-0', '5-1-0', '6-1-0', '7-1-0'];
export const RESIGHTINGS = ['1-1-0 1-2-0', '1-1-0 1-3-0', '1-2-0 1-3-0', '2-1-0 2-2-0'];

export async function matched(names, options) {
  const toy = await (await boundProject('match', drawingMachine)).drop(photos(...names));
  return matchAgain(toy, options);
}

export async function matchAgain(toy, options) {
  await toy.match(options);
  await toy.finished('match', 'improve');
  return toy;
}

const nameOf = (...paths) =>
  paths
    .map((path) => path.replace('.gif', ''))
    .sort()
    .join(' ');
export const run = async (toy) =>
  (await (await toy.exportRun()).text())
    .trim()
    .split('\n')
    .map((line) => nameOf(...line.split(' ', 2)));
export const queue = async (toy, which, count) =>
  (await toy.nextPairs(which, count)).map(({ a, b }) => nameOf(a.path, b.path));
export const photoCalled = async (toy, name) => (await toy.listPhotos()).find(({ path }) => path === `${name}.gif`);

export const cropsCalled = (toy, ...names) =>
  Promise.all(
    names.map(async (name) => toy.project.images.describe((await photoCalled(toy, name)).image).key.toString(16)),
  );

export async function judge(toy, first, second, verdict) {
  const ids = await cropsCalled(toy, first, second);
  return toy.judge([{ a: ids[0], b: ids[1], verdict, merge: {} }]);
}
