import type { Matrix } from './matrix.ts';
import { descriptors, toByte, type Descriptors } from './neighbours.ts';

/**
 * Fits a scale to these points, and returns a function that quantises such rows to signed bytes. Distances between
 * bytes take a quarter of the time.
 */
export function quantiser(points: Matrix) {
  const { rows, columns, values } = points;
  const sums = new Float64Array(columns);
  const squares = new Float64Array(columns);
  // Measured from the first row, one pass stays accurate far from the origin.
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      const offset = values[i * columns + j] - values[j];
      sums[j] += offset;
      squares[j] += offset * offset;
    }
  }
  const mean = sums.map((sum, j) => values[j] + sum / rows);
  const variances = squares.map((square, j) => square / rows - (sums[j] / rows) ** 2);
  // Four deviations of the widest column fill a byte.
  const scale = 127 / (4 * Math.sqrt(Math.max(...variances)) || 1);

  /** `error` is the mean squared distance, in quantised units, by which rounding moved a row. */
  return ({ rows, values }: Matrix, round = toByte): Descriptors & { error: number } => {
    const stride = 4 * Math.ceil(columns / 4);
    const quantised = descriptors(rows, stride);
    const bytes = quantised.values;
    let error = 0;
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < columns; j++) {
        const exact = scale * (values[i * columns + j] - mean[j]);
        const rounded = round(exact);
        bytes[i * stride + j] = rounded;
        error += (exact - rounded) * (exact - rounded);
      }
    }
    return { ...quantised, error: error / rows };
  };
}
