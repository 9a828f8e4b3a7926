import { matrix, type Matrix } from './matrix.ts';

/** A run of another matrix's rows, starting at its row `first`. */
export interface Slab extends Matrix {
  readonly first: number;
}

/** Cuts a matrix into views of `size` rows; the last may be shorter. */
export function slabs({ rows, columns, values }: Matrix, size: number): Slab[] {
  return Array.from({ length: Math.ceil(rows / size) }, (_, index) => {
    const first = index * size;
    const end = Math.min(first + size, rows);
    return { first, rows: end - first, columns, values: values.subarray(first * columns, end * columns) };
  });
}

export function copyMatrix({ rows, columns, values }: Matrix): Matrix {
  return matrix(rows, columns, values.slice());
}

/** A copy with `origin` taken from every row. */
export function subtractRow({ rows, columns, values }: Matrix, origin: Float32Array): Matrix {
  const moved = matrix(rows, columns);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) moved.values[i * columns + j] = values[i * columns + j] - origin[j];
  }
  return moved;
}
