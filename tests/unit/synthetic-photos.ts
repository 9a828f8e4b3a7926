import { applyAffine } from '../../src/math/affine.ts';
import { seededRandom } from '../../src/math/random.ts';

const blobsOf = (seed) => {
  const random = seededRandom(seed);
  return Array.from({ length: 260 }, () => [
    400 * random(),
    200 * random(),
    2 + 5 * random() ** 2,
    140 * (random() - 0.5),
  ]);
};

/** Grey blobs that depend only on the seed, on 400 by 200 units, seen through a map from pixels to those units. */
export function pattern(seed, { width, height }, view = [400 / width, 0, 0, 200 / height, 0, 0]) {
  const squares = new Map();
  const squareOf = (x, y) => Math.floor(x / 20) * 1000 + Math.floor(y / 20);
  for (const blob of blobsOf(seed)) {
    for (let near = 0; near < 9; near++) {
      const square = squareOf(blob[0] + 20 * ((near % 3) - 1), blob[1] + 20 * (Math.floor(near / 3) - 1));
      squares.set(square, [...(squares.get(square) ?? []), blob]);
    }
  }
  const values = new Float32Array(width * height).map((_, at) => {
    const [x, y] = applyAffine(view, [at % width, Math.floor(at / width)]);
    let grey = 128;
    for (const [u, v, size, height] of squares.get(squareOf(x, y)) ?? [])
      grey += height * Math.exp(-((x - u) ** 2 + (y - v) ** 2) / (2 * size * size));
    return grey;
  });
  return { width, height, values };
}
