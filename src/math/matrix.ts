/** Row-major float32 values; one row is one vector. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  readonly values: Float32Array<ArrayBuffer>;
}

export function matrix(rows: number, columns: number, values = new Float32Array(rows * columns)): Matrix {
  return { rows, columns, values };
}

/** A view, not a copy. */
export function row({ columns, values }: Matrix, index: number): Float32Array<ArrayBuffer> {
  return values.subarray(index * columns, (index + 1) * columns);
}

export function takeRows(source: Matrix, indices: ArrayLike<number>): Matrix {
  const taken = matrix(indices.length, source.columns);
  for (let i = 0; i < indices.length; i++) taken.values.set(row(source, indices[i]), i * source.columns);
  return taken;
}

export function stackRows(parts: readonly Matrix[]): Matrix {
  const rows = parts.reduce((sum, part) => sum + part.rows, 0);
  const stacked = matrix(rows, parts[0]?.columns ?? 0);
  let offset = 0;
  for (const { values } of parts) {
    stacked.values.set(values, offset);
    offset += values.length;
  }
  return stacked;
}

export function joinColumns(parts: readonly Matrix[]): Matrix {
  const columns = parts.reduce((sum, part) => sum + part.columns, 0);
  const joined = matrix(parts[0].rows, columns);
  let start = 0;
  for (const part of parts) {
    for (let i = 0; i < part.rows; i++) row(joined, i).set(row(part, i), start);
    start += part.columns;
  }
  return joined;
}

export function meanRow({ rows, columns, values }: Matrix): Float32Array<ArrayBuffer> {
  const sums = new Float64Array(columns);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) sums[j] += values[i * columns + j];
  return Float32Array.from(sums, (sum) => sum / rows);
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let j = 0; j < a.length; j++) sum += a[j] * b[j];
  return sum;
}

/** Scales to unit length in place; a zero vector stays zero. */
export function normalise(vector: Float32Array): void {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  for (let j = 0; j < vector.length; j++) vector[j] /= length;
}

export function transpose({ rows, columns, values }: Matrix): Matrix {
  const transposed = matrix(columns, rows);
  for (let i = 0; i < rows; i++)
    for (let j = 0; j < columns; j++) transposed.values[j * rows + i] = values[i * columns + j];
  return transposed;
}

export function squaredDistance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let j = 0; j < a.length; j++) sum += (a[j] - b[j]) * (a[j] - b[j]);
  return sum;
}

/** The squared distance between row i of `a` and row j of `b`, for loops too long to make views in. */
export function distanceBetween({ columns, values }: Matrix, i: number, { values: others }: Matrix, j: number): number {
  let at = i * columns;
  let other = j * columns;
  const end = at + columns;
  let sum = 0;
  // Four at a time, since each addition to one sum must wait for the one before.
  for (; at + 4 <= end; at += 4, other += 4) {
    const a = values[at] - others[other];
    const b = values[at + 1] - others[other + 1];
    const c = values[at + 2] - others[other + 2];
    const d = values[at + 3] - others[other + 3];
    sum += a * a + b * b + (c * c + d * d);
  }
  for (; at < end; at++, other++) sum += (values[at] - others[other]) ** 2;
  return sum;
}

/**
 * Adds each row to its label's sum, and counts it. Labels that `sizes` has no place for are passed over.
 * With `among`, only those rows count, and `labels[i]` belongs to row `among[i]`.
 */
export function addByLabel(
  { rows, columns, values }: Matrix,
  labels: ArrayLike<number>,
  sums: Float64Array,
  sizes: Uint32Array,
  among?: Uint32Array,
): void {
  for (let i = 0; i < (among?.length ?? rows); i++) {
    const label = labels[i];
    const first = (among ? among[i] : i) * columns;
    if (!(label >= 0 && label < sizes.length)) continue;
    sizes[label]++;
    for (let at = first, to = label * columns; at < first + columns; at++, to++) sums[to] += values[at];
  }
}

/** The mean row of each label from 0 to `count` - 1, and how many rows it has, by the rules of `addByLabel`. */
export function meansByLabel(points: Matrix, labels: ArrayLike<number>, count: number, among?: Uint32Array) {
  const { columns } = points;
  const sums = new Float64Array(count * columns);
  const sizes = new Uint32Array(count);
  addByLabel(points, labels, sums, sizes, among);
  const means = Float32Array.from(sums, (sum, at) => sum / (sizes[Math.floor(at / columns)] || 1));
  return { means: matrix(count, columns, means), sizes };
}
