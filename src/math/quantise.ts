import { meanRow, type Matrix } from './matrix.ts';
import { descriptors, toByte, type Descriptors } from './neighbours.ts';

/**
 * Fits a scale to these points, and returns a function that quantises such rows to signed bytes. Distances between
 * bytes take a quarter of the time.
 */
export function quantiser(points: Matrix) {
  const { rows, columns, values } = points;
  const mean = meanRow(points);
  const squares = new Float64Array(columns);
  for (let i = 0; i < rows; i++)
    for (let j = 0; j < columns; j++) squares[j] += (values[i * columns + j] - mean[j]) ** 2;
  // Four deviations of the widest column fill a byte.
  const scale = 127 / (4 * Math.sqrt(Math.max(...squares) / rows) || 1);

  /** `error` is the mean squared distance, in quantised units, by which rounding moved a row. */
  return ({ rows, values }: Matrix): Descriptors & { error: number } => {
    const stride = 4 * Math.ceil(columns / 4);
    const quantised = descriptors(rows, stride);
    const bytes = quantised.values;
    let error = 0;
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < columns; j++) {
        const exact = scale * (values[i * columns + j] - mean[j]);
        const rounded = toByte(exact);
        bytes[i * stride + j] = rounded;
        error += (exact - rounded) * (exact - rounded);
      }
    }
    return { ...quantised, error: error / rows };
  };
}
