import type { Point } from './affine.ts';
import type { Size } from './box.ts';
import type { Matrix } from './matrix.ts';

/** Grey values, row by row. */
export interface Plane {
  readonly width: number;
  readonly height: number;
  readonly values: Float32Array<ArrayBuffer>;
}

/**
 * Planes in the kernels' memory, which spares copying between steps. These functions take only planes that they made.
 * Read `values` anew after any call that makes one.
 */
export interface Planes {
  blank: (width: number, height: number) => Plane;
  hold: (plane: Plane) => Plane;
  blur: (plane: Plane, sigma: number) => Plane;
  /** The determinant of the Hessian, times `gain`. */
  hessian: (plane: Plane, gain: number) => Plane;
  /** The indices of the local maxima above `least`, inside the border. The planes `beside` are the adjacent scales. */
  maxima: (plane: Plane, border: number, least: number, beside?: [Plane, Plane]) => Uint32Array;
  /** Fills a square patch from (x, y), stepping by (a, c) across and by (b, d) down. */
  sample: (plane: Plane, x: number, y: number, a: number, b: number, c: number, d: number, patch: Plane) => void;
  /** For a square patch: each gradient's length times the window, and its direction in eighths of a turn. */
  gradients: (patch: Plane, window: Plane, lengths: Plane, directions: Plane) => void;
  /** Shares out the gradients of five cells a side, and a border, among 6 by 6 cells of 8 directions. */
  vote: (lengths: Plane, directions: Plane, votes: Plane) => void;
}

/** A window on an image: its size, where its middle is, and how far one of its pixels reaches each way. */
export interface Window {
  columns: number;
  rows: number;
  centre: Point;
  right: Point;
  down: Point;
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

/** A trailing edge is described at this many points, each at `EDGE_SCALES` scales. */
export const EDGE_POINTS = 256;
export const EDGE_SCALES = 3;
/** How many points an edge may shift against another. */
export const EDGE_REACH = 16;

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
  /** The planes last as long as the work. */
  withPlanes<T>(work: (planes: Planes) => T): T;
  /**
   * The red, green and blue planes of a window on RGBA pixels, with `fill` beyond the image. Browsers scale images
   * differently, so everything a model sees goes through here. Bilinear, with several samples a pixel when shrinking.
   */
  resample(
    image: Size & { data: Uint8ClampedArray },
    window: Window,
    fill: readonly number[],
  ): Float32Array<ArrayBuffer>;
  /** RANSAC over pairs of correspondences, each hypothesis checked against both their regions before it is counted. */
  consensus(correspondences: Float32Array, options: ConsensusOptions): Consensus;
  /** A row for each column: the path from left to right with the most gain, less `climb` for each row moved. */
  bestPath(gains: Plane, climb: number): Int32Array;
  edgeTable(edges: Int8Array[]): EdgeTable;
  codeTable(codes: Uint32Array, bucketStarts: Uint32Array): CodeTable;
}
