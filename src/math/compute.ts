import type { Matrix } from './matrix.ts';
import type { Descriptors, Searchable } from './neighbours.ts';

/** For each point, its nearest centre (the lowest index on a tie) and the squared distance to it. */
export interface Assignment {
  labels: Int32Array<ArrayBuffer>;
  distances: Float32Array<ArrayBuffer>;
}

export interface Partition extends Assignment {
  centres: Matrix;
}

/** Points held where the kernels run. Calls may overlap; the caller's matrices are never changed or detached. */
export interface Resident {
  assign(centres: Matrix): Promise<Assignment>;
  /** Moves the centres `steps` times, then assigns once more. A centre with no points stays where it is. */
  lloyd(centres: Matrix, steps: number): Promise<Partition>;
  /** The dot product of every point with every row of `other`: points.rows by other.rows. */
  multiply(other: Matrix): Promise<Matrix>;
  release(): void;
}

/** The few whole operations that exist twice, in WGSL and in WebAssembly. */
export interface Compute {
  readonly path: 'gpu' | 'cpu';
  load: (points: Matrix) => Promise<Resident>;
  /** Cell c is rows `cellStarts[c]` to `cellStarts[c + 1]`. By default they are all one cell. */
  loadDescriptors: (points: Descriptors, cellStarts?: Uint32Array) => Promise<Searchable>;
}

/** Each query's k nearest points, exactly. */
export async function nearestOf(compute: Compute, points: Descriptors, queries: Descriptors, k: number) {
  const searchable = await compute.loadDescriptors(points);
  return searchable.nearest(queries, k).finally(() => searchable.release());
}

/** Loads the points for the length of one piece of work. */
export async function withResident<T>(
  compute: Compute,
  points: Matrix,
  work: (resident: Resident) => Promise<T>,
): Promise<T> {
  const resident = await compute.load(points);
  try {
    return await work(resident);
  } finally {
    resident.release();
  }
}
