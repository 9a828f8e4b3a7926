import type { Matrix } from './matrix.ts';
import { descriptors, toByte, type Descriptors } from './neighbours.ts';

/** The scale is fitted to this many rows at most, evenly spread. */
const MOST_FITTED = 50_000;

/** Returns the squared distance by which rounding moved the row. */
function quantiseRow(
  values: Float32Array,
  row: number,
  mean: Float64Array,
  scale: number,
  round: typeof toByte,
  { columns: stride, values: bytes }: Descriptors,
): number {
  let error = 0;
  for (let j = 0, from = row * mean.length, to = row * stride; j < mean.length; j++) {
    const exact = scale * (values[from + j] - mean[j]);
    const rounded = round(exact);
    bytes[to + j] = rounded;
    error += (exact - rounded) * (exact - rounded);
  }
  return error;
}

/**
 * Fits a scale to these points, and returns a function that quantises such rows to signed bytes. Distances between
 * bytes take a quarter of the time.
 */
export function quantiser(points: Matrix) {
  const { columns, values } = points;
  const rows = Math.min(points.rows, MOST_FITTED);
  const sums = new Float64Array(columns);
  const squares = new Float64Array(columns);
  // Measured from the first row, one pass stays accurate far from the origin.
  for (let i = 0; i < rows; i++) {
    const start = Math.floor((i * points.rows) / rows) * columns;
    for (let j = 0; j < columns; j++) {
      const offset = values[start + j] - values[j];
      sums[j] += offset;
      squares[j] += offset * offset;
    }
  }
  const mean = sums.map((sum, j) => values[j] + sum / rows);
  const variances = squares.map((square, j) => square / rows - (sums[j] / rows) ** 2);
  // Four deviations of the widest column fill a byte.
  const scale = 127 / (4 * Math.sqrt(Math.max(...variances)) || 1);

  /** `error` is the mean squared distance, in quantised units, by which rounding moved a row. */
  return (given: Matrix, round = toByte): Descriptors & { error: number } => {
    const quantised = descriptors(given.rows, 4 * Math.ceil(columns / 4));
    let error = 0;
    for (let i = 0; i < given.rows; i++) error += quantiseRow(given.values, i, mean, scale, round, quantised);
    return { ...quantised, error: error / given.rows };
  };
}
