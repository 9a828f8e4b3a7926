import { mean } from 'd3-array';
import { expect, test } from 'vitest';
import { simd } from '../../src/compute/cpu/simd.ts';
import { findBackground } from '../../src/images/background.ts';
import { cropPlanes, toGrey } from '../../src/images/crop.ts';
import { findPose } from '../../src/images/pose.ts';
import { filled, levelled, padded } from '../../src/images/views.ts';
import { wholeBox } from '../../src/math/box.ts';

const WHITE = [255, 255, 255];

function paint(width, height, grey) {
  const data = Uint8ClampedArray.from({ length: 4 * width * height }, (_, i) =>
    grey(((i >> 2) % width) + 0.5, Math.floor(i / 4 / width) + 0.5),
  );
  return { width, height, data };
}

/** A bar with a lump on one side of one end, so that all four of its flips differ. */
function club(angle, mirrored = false) {
  return paint(120, 100, (x, y) => {
    const u = (x - 60) * Math.cos(angle) + (y - 50) * Math.sin(angle);
    const v = ((y - 50) * Math.cos(angle) - (x - 60) * Math.sin(angle)) * (mirrored ? -1 : 1);
    return (Math.abs(u) < 40 && Math.abs(v) < 4) || Math.hypot(u - 20, v - 7) < 11 ? 40 : 255;
  });
}

const difference = (a, b) => mean(a, (value, i) => Math.abs(value - b[i]));

test('the pose of a plain bar is its length, area and contrast', () => {
  const bar = paint(40, 60, (x, y) => (x > 10 && x < 16 && y > 5 && y < 45 ? 55 : 255));
  const { centre, along, length, area, contrast } = findPose(bar, WHITE);
  expect(centre).toEqual([expect.closeTo(13), expect.closeTo(25)]);
  expect(Math.abs(along[1])).toBeCloseTo(1);
  expect(length).toBeCloseTo(40);
  expect(area).toBeCloseTo(240);
  expect(contrast).toBeCloseTo(200);
});

test.each([0.5, 2, 3.5, 5])('a specimen turned by %f, or mirrored, gives the same view', (angle) => {
  const [upright, halfTurned] = levelled(simd, club(0), 32).views;
  expect(difference(upright, halfTurned)).toBeGreaterThan(15);
  expect(difference(upright, levelled(simd, club(angle), 32).views[0])).toBeLessThan(3);
  expect(difference(upright, levelled(simd, club(angle, true), 32).views[0])).toBeLessThan(3);
});

test('a blank image and a single pixel still give finite values', () => {
  for (const image of [paint(30, 20, () => 255), paint(1, 1, () => 0)]) {
    const { views, sizes } = levelled(simd, image, 16);
    expect([...views[0], ...sizes].every(Number.isFinite)).toBe(true);
  }
});

test('the paper’s framing copies a small image exactly onto its background', () => {
  const [view] = padded(
    simd,
    paint(3, 3, (x, y) => (x === 1.5 && y === 1.5 ? 7 : 200)),
    8,
  ).views;
  expect([...view.subarray(0, 64)]).toEqual(Array.from({ length: 64 }, (_, i) => (i === 4 * 8 + 4 ? 7 : 200)));
});

test('a photograph stays upright and fills the frame', () => {
  const [view] = filled(
    simd,
    paint(400, 100, (x, y) => (x < 200 && y < 50 ? 0 : 100)),
    2,
  ).views;
  expect([...view.subarray(0, 4)]).toEqual([0, 100, 100, 100].map((v) => expect.closeTo(v, -0.5)));
});

test.each([2, 3, 7.3, 20])('shrinking %f times averages fine stripes instead of aliasing them', (step) => {
  const stripes = paint(200, 200, (x) => (Math.floor(x) % 2) * 200);
  const planes = simd.resample(
    stripes,
    { columns: 8, rows: 8, centre: [100, 100], right: [step, 0], down: [0, step] },
    WHITE,
  );
  for (const value of planes) expect(Math.abs(value - 100)).toBeLessThan(35);
});

test('a turned box is cut out upright, also from an image that holds only a part of the photo', () => {
  const photo = (x, y) => (x > 40 && x < 50 && y > 20 && y < 30 ? 0 : 200);
  // Turned a quarter clockwise, the box's top left corner lies at the photo's (50, 20).
  const box = { x0: 20, y0: 30, x1: 60, y1: 50, rotate: 90 };
  const size = { width: 4, height: 2 };
  const expected = [0, 200, 200, 200, 200, 200, 200, 200].map((grey) => expect.closeTo(grey, -1.6));
  const cutFrom = (image, covers) => [...toGrey(cropPlanes(simd, image, covers, box, size), size).values];
  expect(cutFrom(paint(80, 80, photo), wholeBox({ width: 80, height: 80 }))).toEqual(expected);
  const part = paint(30, 60, (x, y) => photo(x + 25, y + 10));
  expect(cutFrom(part, { x0: 25, y0: 10, x1: 55, y1: 70, rotate: 0 })).toEqual(expected);
});

test('a background is plain even where the object touches the edge, and a gradient is not', () => {
  expect(findBackground(paint(50, 50, (x, y) => (Math.abs(y - 25) < 5 ? 200 : 3)))).toEqual({
    colour: [3, 3, 3],
    plain: true,
  });
  expect(findBackground(paint(50, 50, (x, y) => x + 3 * y)).plain).toBe(false);
});
