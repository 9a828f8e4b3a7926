import { range } from 'd3-array';
import { inverse, Matrix as Dense } from 'ml-matrix';

/**
 * A convolution along one axis, as outputs = `output` · ((`kernel` · taps) ⊙ (`input` · values)). The values are cut
 * into tiles, and each tile is transformed to a few points. The rows of `input` and the columns of `output` go by point,
 * then by tile.
 */
export interface Transforms {
  points: number;
  tiles: number;
  input: Dense;
  kernel: Dense;
  output: Dense;
}

/** Small and of both signs, which keeps rounding errors near those of a plain sum. */
const POINTS = [0, 1, -1, 2, -0.5, 0.5, -2];
const TILE_LENGTHS = [4, 3, 2, 1];

/** Evaluates a polynomial of that many terms at `count` points, of which the last is infinity. */
function vandermonde(count: number, terms: number): Dense {
  const finite = POINTS.slice(0, count - 1).map((point) => range(terms).map((power) => point ** power));
  return new Dense([...finite, range(terms).map((power) => Number(power === terms - 1))]);
}

/** Winograd's F(m, r): m outputs of r taps from m + r - 1 products (Lavin and Gray 2016). */
function minimalFilter(outputs: number, taps: number) {
  const points = outputs + taps - 1;
  if (taps === 1) return { input: Dense.eye(points), kernel: Dense.ones(points, 1), output: Dense.eye(points) };
  return {
    input: inverse(vandermonde(points, points)).transpose(),
    kernel: vandermonde(points, taps),
    output: vandermonde(points, outputs).transpose(),
  };
}

/**
 * For an odd number of taps, with zeros beyond both ends. A strided convolution is a sum of unstrided ones, one for
 * each phase of the taps.
 */
export function transformsFor(length: number, taps: number, stride: number): Transforms {
  const outputs = Math.ceil(length / stride);
  // One tap saves nothing by tiles.
  const tileLength = taps === 1 ? 1 : TILE_LENGTHS.find((candidate) => outputs % candidate === 0)!;
  const tiles = outputs / tileLength;
  const phases = range(Math.min(stride, taps)).map((phase) =>
    minimalFilter(tileLength, Math.ceil((taps - phase) / stride)),
  );
  const rows = phases.flatMap((filter, phase) => range(filter.input.rows).map((row) => ({ filter, phase, row })));
  const points = rows.length;
  const input = Dense.zeros(points * tiles, length);
  const kernel = Dense.zeros(points, taps);
  const output = Dense.zeros(outputs, points * tiles);

  rows.forEach(({ filter, phase, row }, point) => {
    filter.kernel.getRow(row).forEach((weight, tap) => kernel.set(point, stride * tap + phase, weight));
    for (let tile = 0; tile < tiles; tile++) {
      const first = tile * tileLength;
      filter.output.getColumn(row).forEach((weight, at) => output.set(first + at, point * tiles + tile, weight));
      filter.input.getRow(row).forEach((weight, at) => {
        const position = stride * (first + at) + phase - (taps >> 1);
        if (position >= 0 && position < length) input.set(point * tiles + tile, position, weight);
      });
    }
  });
  return { points, tiles, input, kernel, output };
}
