import type { Matrix } from './matrix.ts';

/** Grey values, row by row. */
export interface Plane {
  readonly width: number;
  readonly height: number;
  readonly values: Float32Array<ArrayBuffer>;
}

/**
 * Correspondences are 7 values each: a point (x, y), its match (x, y), the rotation and scale between their two regions
 * as a complex number, and a weight.
 */
export const CORRESPONDENCE = 7;

export interface ConsensusOptions {
  trials: number;
  /** How far, in pixels, an inlier may lie from where the hypothesis puts it. */
  tolerance: number;
  /** How far a hypothesis may differ from the regions' own estimates: a factor, and radians. */
  scaleGate: number;
  angleGate: number;
}

export interface Consensus {
  /** point = a · match + b, in complex numbers: (a real, a imaginary, b real, b imaginary). It cannot mirror. */
  similarity: [number, number, number, number];
  /** The summed weight of its inliers; 0 if no hypothesis passed the gates. */
  weight: number;
  tried: number;
  passed: number;
}

/** 128-bit codes, sorted into buckets, held in the kernels' memory. */
export interface CodeTable {
  /** Writes the m nearest codes in those buckets, by Hamming distance then position, and returns how many. */
  nearest(code: Uint32Array, buckets: ArrayLike<number>, m: number, positions: Int32Array): number;
  release(): void;
}

/** A trailing edge is described at this many points and scales, and may shift by `EDGE_REACH` points against another. */
export const [EDGE_POINTS, EDGE_SCALES, EDGE_REACH] = [256, 3, 16];

export interface EdgeTable {
  /** For each edge of the table, the best sum of products along a warping path that pays `slip` for each shift. */
  align(edge: Int8Array, slip: number): Int16Array;
  release(): void;
}

/** Kernels that exist once, on the CPU, and run on the calling thread. */
export interface Simd {
  /** The dot product of every row of `a` with every row of `b`: a.rows by b.rows. */
  multiply(a: Matrix, b: Matrix): Matrix;
  /** Gaussian, with the edges repeated. */
  blur(plane: Plane, sigma: number): Plane;
  /** RANSAC over pairs of correspondences, each hypothesis checked against both their regions before it is counted. */
  consensus(correspondences: Float32Array, options: ConsensusOptions): Consensus;
  edgeTable(edges: Int8Array[]): EdgeTable;
  codeTable(codes: Uint32Array, bucketStarts: Uint32Array): CodeTable;
}
