import { meanRow, type Matrix } from './matrix.ts';
import { descriptors, toByte, type Descriptors } from './neighbours.ts';

/** Rounds rows like these points to bytes, whose distances take a quarter of the time. Also gives what it loses. */
export function quantiser(points: Matrix) {
  const { rows, columns, values } = points;
  const mean = meanRow(points);
  const squares = new Float64Array(columns);
  for (let i = 0; i < rows; i++)
    for (let j = 0; j < columns; j++) squares[j] += (values[i * columns + j] - mean[j]) ** 2;
  // Four deviations of the widest column fill a byte.
  const scale = 127 / (4 * Math.sqrt(Math.max(...squares) / rows) || 1);

  /** `error` is the mean squared distance, in bytes, that a row was moved by. */
  return ({ rows, values }: Matrix): Descriptors & { error: number } => {
    const { columns: stride, values: bytes } = descriptors(rows, 4 * Math.ceil(columns / 4));
    let error = 0;
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < columns; j++) {
        const exact = scale * (values[i * columns + j] - mean[j]);
        const moved = exact - (bytes[i * stride + j] = toByte(exact));
        error += moved * moved;
      }
    }
    return { rows, columns: stride, values: bytes, error: error / rows };
  };
}
