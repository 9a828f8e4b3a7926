import { matrix, type Matrix } from './matrix.ts';

/** Row-major signed bytes: a quarter of the memory, and distances that are exact on every path. */
export interface Descriptors {
  readonly rows: number;
  /** For searching, a multiple of 4, up to 1,024. */
  readonly columns: number;
  readonly values: Int8Array<ArrayBuffer>;
}

/** For each query, k rows by rising squared distance, the lower row first on a tie. Row -1 fills a short list. */
export interface Neighbours {
  k: number;
  rows: Int32Array<ArrayBuffer>;
  distances: Int32Array<ArrayBuffer>;
}

export const MOST_NEIGHBOURS = 512;

/** Descriptors held where the kernels run, in consecutive runs called cells. */
export interface Searchable {
  /** `probes` lists, for each query, equally many different cells to look in; -1 is none. The default is cell 0. */
  nearest(queries: Descriptors, k: number, probes?: Int32Array<ArrayBuffer>): Promise<Neighbours>;
  release(): void;
}

export function descriptors(rows: number, columns: number, values = new Int8Array(rows * columns)): Descriptors {
  return { rows, columns, values };
}

export function viewDescriptors({ columns, values }: Descriptors, first: number, end: number): Descriptors {
  const part = values.subarray(first * columns, end * columns);
  return descriptors(part.length / columns, columns, part);
}

/** A copy, so that posting it to a worker does not post the whole. */
export function sliceDescriptors(all: Descriptors, first: number, end: number): Descriptors {
  const part = viewDescriptors(all, first, end);
  return { ...part, values: part.values.slice() };
}

export function takeDescriptors({ columns, values }: Descriptors, rows: ArrayLike<number>): Descriptors {
  const taken = descriptors(rows.length, columns);
  // Copying four bytes at a time is faster, where the length of a row allows it.
  const Word = columns % 4 === 0 ? Int32Array : Int8Array;
  const asWords = ({ buffer, byteOffset, length }: Int8Array<ArrayBuffer>) =>
    new Word(buffer, byteOffset, length / Word.BYTES_PER_ELEMENT);
  const from = asWords(values);
  const to = asWords(taken.values);
  const words = columns / Word.BYTES_PER_ELEMENT;
  for (let i = 0, out = 0; i < rows.length; i++)
    for (let j = 0, at = rows[i] * words; j < words; j++) to[out++] = from[at++];
  return taken;
}

export function noNeighbours(queries: number, k: number): Neighbours {
  return { k, rows: new Int32Array(queries * k).fill(-1), distances: new Int32Array(queries * k) };
}

/** Clamps and rounds to a signed byte. Truncating a positive number is several times as fast as `Math.round`. */
export function toByte(value: number): number {
  if (value > 127) return 127;
  if (value < -127) return -127;
  return ((value + 128.5) | 0) - 128;
}

/** Clamps and rounds to an even byte. A processor with relaxed SIMD searches rows of such values twice as fast. */
export function toEvenByte(value: number): number {
  if (value > 126) return 126;
  if (value < -126) return -126;
  return ((value + 129) & ~1) - 128;
}

/** A view, not a copy. */
export function descriptorRow({ columns, values }: Descriptors, index: number): Int8Array<ArrayBuffer> {
  return values.subarray(index * columns, (index + 1) * columns);
}

export function toMatrix({ rows, columns, values }: Descriptors): Matrix {
  return matrix(rows, columns, new Float32Array(values));
}
