import type { Matrix } from './matrix.ts';
import type { Descriptors, Searchable } from './neighbours.ts';
import type { Pile } from './pile.ts';

/** For each point, its nearest centroid (the lowest index on a tie) and the squared distance to it. */
export interface Assignment {
  labels: Int32Array<ArrayBuffer>;
  distances: Float32Array<ArrayBuffer>;
}

export interface Partition extends Assignment {
  centroids: Matrix;
}

/** For each query, k points by rising squared distance, the lower row first on a tie. Row -1 fills a short list. */
export interface NearestPoints {
  k: number;
  rows: Int32Array<ArrayBuffer>;
  distances: Float32Array<ArrayBuffer>;
}

/**
 * Changes what a search finds. With core distances, and with components as the groups, the nearest point gives
 * Boruvka's lightest outgoing edge under mutual reachability.
 */
export interface Restrictions {
  /** Squared. A squared distance is raised to at least its point's core distance and its query's. */
  coreDistances: Float32Array;
  queryCoreDistances: Float32Array;
  /** Each point's group, from 0. Query i never finds the groups in `excluded` from `excludedStarts[i]` to the next. */
  groups: Int32Array;
  excluded: Int32Array;
  excludedStarts: Uint32Array;
}

/** Each query's own list of excluded groups. */
export function excluding(lists: number[][]): Pick<Restrictions, 'excluded' | 'excludedStarts'> {
  const excludedStarts = new Uint32Array(lists.length + 1);
  for (const [i, list] of lists.entries()) excludedStarts[i + 1] = excludedStarts[i] + list.length;
  return { excluded: Int32Array.from(lists.flat()), excludedStarts };
}

/** Points held where the kernels run. Calls may overlap; the caller's matrices are never changed or detached. */
export interface Resident {
  assign(centroids: Matrix): Promise<Assignment>;
  /** Moves the centroids `steps` times, then assigns once more. A centroid with no points stays where it is. */
  lloyd(centroids: Matrix, steps: number): Promise<Partition>;
  /** The dot product of every point with every row of `other`: points.rows by other.rows. */
  multiply(other: Matrix): Promise<Matrix>;
  nearest(queries: Matrix, k: number, restrictions?: Partial<Restrictions>): Promise<NearestPoints>;
  release(): void;
}

/** The few whole operations that exist twice, in WGSL and in WebAssembly. */
export interface Compute {
  readonly path: 'gpu' | 'cpu';
  /** Set if the graphics card was passed over. */
  readonly whyNotGpu?: string;
  load: (points: Matrix) => Promise<Resident>;
  /** Cell c is rows `cellStarts[c]` to `cellStarts[c + 1]`. By default they are all one cell. A pile is used up. */
  loadDescriptors: (points: Descriptors | Pile, cellStarts?: Uint32Array) => Promise<Searchable>;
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
