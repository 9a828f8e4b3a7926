import { expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { simd } from '../../src/compute/cpu/simd.ts';
import { collect } from '../../src/matching/correspondences.ts';
import { cropFeatures } from '../../src/matching/crop-features.ts';
import { QueryIndex } from '../../src/matching/identify/query-index.ts';
import { facingOf, fitLayout } from '../../src/matching/layout.ts';
import { PATCHES } from '../../src/matching/locating.ts';
import { PRESETS } from '../../src/matching/presets.ts';
import { withFacings } from '../../src/matching/views.ts';
import { applyAffine } from '../../src/math/affine.ts';
import { boxToPhoto, wholeBox } from '../../src/math/box.ts';
import { matrix } from '../../src/math/matrix.ts';
import { planeOf, sampleAt } from '../../src/math/plane.ts';
import { seededRandom } from '../../src/math/random.ts';
import { tableOf } from './pair-tables.ts';
import { pattern } from './synthetic-photos.ts';

const SIZE = { width: 768, height: 384 };
const UNIT = { width: 1, height: 1 };

/** Positive on a fluke that lies as usual. */
function inFluke(u, v) {
  const along = Math.abs(2 * u - 1) / 0.93;
  return 12 * Math.min(v - 0.45 + 0.35 * along, 1 - 0.75 * along ** 2 - v, 1 - along);
}

/** `place` goes from a photo of that shape to the fluke. */
function featuresOf(whale, place = (u, v) => [u, v], shape = SIZE) {
  const marks = pattern(whale, SIZE);
  const box = wholeBox(shape);
  function draw(window) {
    const toPhoto = boxToPhoto(window, UNIT);
    const grey = planeOf(SIZE.width, SIZE.height, (u, v) => {
      const [x, y] = applyAffine(toPhoto, [u, v]);
      const at = place(x / shape.width, y / shape.height);
      return inFluke(...at) > 0 ? 0.6 * sampleAt(marks, ...at) : 220;
    });
    return { grey, colours: Float32Array.from([0, 1, 2].flatMap(() => [...grey.values])) };
  }
  const mask = planeOf(32, 16, (u, v) => Math.max(-1, Math.min(1, inFluke(...place(u, v)))));
  return cropFeatures(simd, draw, box, {
    regions: 'round',
    upright: true,
    most: 400,
    fluke: true,
    mask,
    findsPoses: true,
  });
}

test('an oblique, turned or upside-down fluke and a single lobe match in another pose', async () => {
  const known = [1, 2, 3, 4, 5, 6].map((whale) => featuresOf(whale));
  expect(known[0].posed).toEqual([]);
  const index = new QueryIndex(
    { compute: inProcessCompute(), simd, random: seededRandom(1) },
    PRESETS.flukes.positionWeights,
  );
  const collection = collect(
    known.map(({ frames }) => frames),
    [...known.keys()],
  );
  await index.add(
    { collection, columns: 128, features: async (crop) => known[crop] },
    known.map(() => undefined),
  );

  const tall = { width: 384, height: 768 };
  const queries = {
    oblique: featuresOf(3, (u, v) => (u < 0.3 ? [u / 0.6, v] : [0.5 + (u - 0.3) / 1.4, v - 0.35 * (u - 0.3)])),
    turned: featuresOf(3, (u, v) => [v, 1 - u], tall),
    upsideDown: featuresOf(3, (u, v) => [1 - u, 1 - v]),
    lobe: featuresOf(3, (u, v) => [0.03 + 0.42 * v, 0.1 + 0.3 * v + 0.6 * (1 - u)], tall),
  };
  for (const [name, query] of Object.entries(queries)) {
    const plain = (await index.matchMarks({ ...query, posed: [] }, () => true)).find(({ crop }) => crop === 2);
    const [best, next] = await index.matchMarks(query, () => true);
    expect(best.crop, name).toBe(2);
    expect(best.score, name).toBeGreaterThan(2 * Math.max(next.score, plain?.score ?? 0));
  }
});

test('animals part into two facings, which a new fit keeps, and one seen head on has none', () => {
  const box = wholeBox(SIZE);
  const random = seededRandom(1);
  function sight(way) {
    const tokens = matrix(PATCHES.width * PATCHES.height, 8);
    tokens.values.forEach(
      (_, at) => (tokens.values[at] = random() + (at % 8 === 0) * way * (((at >> 3) % PATCHES.width) / 4)),
    );
    return { tokens, window: box, box };
  }
  const layout = fitLayout([1, -1, 1, 1, -1].map(sight));
  const again = fitLayout([-1, 1, -1].map(sight), layout);
  const way = facingOf(layout, sight(1), box);
  expect([1, -1, 0].map((own) => facingOf(again, sight(own), box))).toEqual([way, -way, undefined]);
});

test('opposite facings lower a pair only where the sure pairs bear facings out, and never against given views', () => {
  const pair = (facing, score, view) => ({ a: { facing: 1, view }, b: { facing, view }, score });
  const opposed = [pair(-1, 0.9), pair(-1, 0.8, 'left')];
  function scores(agreeing, others = []) {
    const pairs = [...opposed, ...others, ...Array(agreeing).fill(pair(1, 0.7))];
    const crops = pairs.flatMap(({ a, b }) => [a, b]);
    const table = tableOf(pairs.map(({ score }, i) => ({ a: 2 * i, b: 2 * i + 1, score })));
    return [...withFacings(table, crops).bestFirst()].flatMap(({ b, score }) => (crops[b].facing < 0 ? score : []));
  }
  expect(scores(20)).toEqual([0.8, 0.45]);
  expect(scores(5)).toEqual([0.9, 0.8]);
  expect(scores(20, Array(9).fill(pair(-1, 0.75))).slice(0, 2)).toEqual([0.9, 0.8]);
});
