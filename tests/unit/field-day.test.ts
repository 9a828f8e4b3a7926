import { expect, test } from 'vitest';
import { measuringSize, sharpnessOf } from '../../src/matching/sharpness.ts';
import { planeOf } from '../../src/math/plane.ts';
import { seededRandom } from '../../src/math/random.ts';
import { boundProject } from './bound-project.ts';
import { drawingMachine, HERD, judge, matched, photoCalled, photos } from './toy-whales.ts';

/** The mean over a rectangle of pixels: a square is a lens out of focus, and a line is motion. */
function blurred({ width, height, values }, across, down) {
  const smeared = values.map((_, at) => {
    let sum = 0;
    for (let y = 0; y < down; y++) for (let x = 0; x < across; x++) sum += values[at + y * width + x] ?? values[at];
    return sum / (across * down);
  });
  return { width, height, values: smeared };
}

test('each blurrier copy measures as less sharp, whatever its exposure or noise', () => {
  const random = seededRandom(1);
  const spots = Array.from({ length: 30 }, () => [random(), random(), 0.02 + 0.05 * random()]);
  const { width, height } = measuringSize({ width: 3000, height: 1500 });
  const isSpot = (u, v) => spots.some(([x, y, radius]) => Math.hypot(2 * (u - x), v - y) < radius);
  const sharp = planeOf(width, height, (u, v) => (isSpot(u, v) ? 220 : 30));
  const changed = (plane, change) => ({ ...plane, values: plane.values.map(change) });

  for (const blur of [(by) => [by, by], (by) => [by, 1], (by) => [1, by]]) {
    const measured = [1, 3, 5, 9].map((by) => sharpnessOf(blurred(sharp, ...blur(by))));
    for (const step of [1, 2, 3]) expect(measured[step]).toBeLessThan(measured[step - 1] - 0.02);
  }
  expect(sharpnessOf(changed(sharp, (value) => 0.2 * value + 5))).toBeCloseTo(sharpnessOf(sharp), 3);
  expect(sharpnessOf(changed(blurred(sharp, 5, 5), (value) => value + 12 * random()))).toBeLessThan(sharpnessOf(sharp));
  expect(sharpnessOf(changed(sharp, () => 9))).toBe(0);
});

const idsOf = (toy, ...names) => Promise.all(names.map(async (name) => (await photoCalled(toy, name)).graded[0].id));
const described = async (toy) =>
  (await toy.listPhotos()).map(({ aside, facts, graded }) => ({ aside, ...facts, ...graded[0].grades }));

test('many photos are described in one step, which leaves the rest of each as it was', async () => {
  let toy = await (await boundProject('match', drawingMachine)).drop(photos('1-1-0', '2-1-0', '3-1-0'));
  const [first, second] = await idsOf(toy, '1-1-0', '2-1-0');
  await toy.describePhotos([first], { grades: { pigment: 2 }, facts: { credit: 'Ana' } });
  const before = await described(toy);
  await toy.describePhotos([first, second], { aside: true, grades: { quality: 4 }, facts: { date: '3 Aug 2014' } });
  const shared = { aside: true, quality: 4, date: '2014-08-03' };
  toy = await toy.reload();
  expect(await described(toy)).toEqual([{ ...shared, pigment: 2, credit: 'Ana' }, shared, { aside: false }]);

  // Neither of these is a step.
  await toy.describePhotos([first, second], { aside: true });
  await expect(toy.describePhotos([first], { aside: false, facts: { date: '2014-02-30' } })).rejects.toThrow(/a date/);
  await toy.reverse('undo');
  expect(await described(toy)).toEqual(before);
});

/** A frame's sharpness is its number, in tenths. */
async function bursts(toy) {
  toy.machine.sharpness = async ({ blob }) => Number((await blob.text()).at(-1)) / 10;
  const listed = await toy.listPhotos();
  await toy.measureSharpness(listed.map(({ image }) => image));
  const nameOf = (image) => listed.find((photo) => photo.image === image).path.slice(0, 5);
  const found = await toy.listBursts();
  return found.map(({ best, spare }) => `${nameOf(best)} over ${spare.map(nameOf).sort().join()}`).sort();
}

test('the best frame of a burst is the best graded and then the sharpest, and no sighting is spare', async () => {
  const toy = await matched([...HERD, '3-1-1', '3-1-2']);
  expect(await toy.listBursts()).toMatchObject([{ spare: [] }]);
  expect(await bursts(toy)).toEqual(['3-1-2 over 3-1-0,3-1-1']);
  await toy.describePhotos(await idsOf(toy, '3-1-1'), { grades: { quality: 4 } });
  expect(await bursts(toy)).toEqual(['3-1-1 over 3-1-0,3-1-2']);
  await judge(toy, '3-1-0', '4-1-0', 'same');
  expect(await bursts(toy)).toEqual(['3-1-1 over 3-1-2']);
});

test('frames seconds apart from one camera are proposed as a burst, and are not made one animal', async () => {
  const clock = {
    '1-1-1': ['23:59', 59, 'Ana', '2014-08-02'],
    '2-1-2': ['00:00', 1, 'Ana'],
    '3-1-3': ['00:00', 2, 'Ana'],
    '4-1-4': ['00:00', 1, 'Ben'],
    '5-1-5': ['00:00', 9, 'Ana'],
    '7-1-7': ['00:00', 0, 'Ben'],
    '6-1-6': ['00:00', undefined, 'Ana'],
  };
  const toy = await (await boundProject('match', drawingMachine)).drop(photos(...Object.keys(clock)));
  const origins = (await toy.project.origins.all()).map((origin) => {
    const [time, second, credit, date = '2014-08-03'] = clock[origin.path.slice(0, 5)];
    return { ...origin, facts: { date, time, second, credit } };
  });
  toy.project.origins.all = async () => origins;
  expect(await bursts(toy)).toEqual(['3-1-3 over 1-1-1,2-1-2']);
  expect(await toy.overview()).toMatchObject({ individuals: 0, verdicts: 0, unsearched: 7 });
  await judge(toy, '1-1-1', '3-1-3', 'different');
  expect(await bursts(toy)).toEqual(['2-1-2 over 1-1-1']);
});
