import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { clean, findCleaning, summariseBorder } from '../../src/images/cleaning.ts';
import { toyFiles, toyProject } from './toy-project.ts';

/** A disc of its own size, over a bar and a caption 15 rows high if asked. */
function specimen(i, { bar, dark, right }) {
  const width = 70 + 3 * i;
  const height = 80 + 2 * i;
  const radius = 10 + i;
  const data = new Uint8ClampedArray(4 * width * height).map((_, at) => {
    const x = (at >> 2) % width;
    const y = Math.floor(at / 4 / width);
    const along = right ? width - 1 - x : x;
    const up = height - 1 - y;
    const print =
      bar && ((up === 3 && along > 4 && along < 45) || (up > 7 && up < 15 && along < 20 && along % 3 === 1));
    const ink = print || Math.hypot(x - width / 2, y - 30) < radius;
    const isAlpha = at % 4 === 3;
    const isWhite = dark ? ink : !ink;
    return isAlpha || isWhite ? 255 : 0;
  });
  return { width, height, data };
}

test.each([
  [{}, { footer: 0, invert: false }],
  [{ bar: true }, { footer: 17, invert: false }],
  [
    { bar: true, dark: true, right: true },
    { footer: 17, invert: true },
  ],
])('images drawn with %j are cleaned by %j', (style, cleaning) => {
  expect(findCleaning(range(10).map((i) => summariseBorder(specimen(i, style))))).toEqual(cleaning);
  expect(clean(specimen(0, style), cleaning).data).toEqual(
    specimen(0, {}).data.subarray(0, 4 * 70 * (80 - cleaning.footer)),
  );
});

test('objects that are all alike are not taken for a scale bar', () => {
  expect(findCleaning(range(10).map(() => summariseBorder(specimen(0, {})))).footer).toBe(0);
});

test('overruling one source embeds only its images again', async () => {
  const toy = await toyProject();
  await toy.drop(toyFiles([5]), 'first/');
  await toy.drop(toyFiles([0, 3]), 'second/');
  await toy.project.features.space.vectors();
  await toy.setCleaning('second', { footer: 31, invert: true });
  await toy.finished('embed');
  expect(toy.machine.embedded).toBe(11);
  expect((await toy.overview()).embedded).toBe(8);
  await toy.cluster({ k: 2, smallestCore: 3 });
  expect(new Set([...(await toy.nextCandidate()).images].map((image) => image < 5)).size).toBe(1);
});
