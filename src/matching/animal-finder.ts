import { max, median, range } from 'd3-array';
import { CholeskyDecomposition, Matrix as Dense } from 'ml-matrix';
import { dot, matrix, meanRow, meansByLabel, row, stackRows, transpose, type Matrix } from '../math/matrix.ts';
import type { Simd } from '../math/simd.ts';
import { subtractRow } from '../math/slabs.ts';
import type { UsualLayout } from './layout.ts';

/** Scores a patch token: about 1 on the animal, and -1 off it. */
export interface Probe {
  weights: Float32Array<ArrayBuffer>;
  bias: number;
}

/** A probe for the whole network, and one for its first blocks that will do where animals fill their photos. */
export interface Finder {
  teacher: Probe;
  student: Probe;
  fillsFrame: boolean;
  /** In the teacher's tokens. Without it, no photo gets a second box. */
  layout?: UsualLayout;
}

export function scoresOf({ weights, bias }: Probe, tokens: Matrix): Float32Array<ArrayBuffer> {
  return new Float32Array(tokens.rows).map((_, patch) => dot(row(tokens, patch), weights) + bias);
}

/** Solves (covariance + ridge x mean variance) w = b, for any number of b. */
function solver(simd: Simd, tokens: Matrix, ridge: number) {
  const mean = meanRow(tokens);
  const centred = transpose(subtractRow(tokens, mean));
  const covariance = Dense.from1DArray(tokens.columns, tokens.columns, simd.multiply(centred, centred).values).div(
    tokens.rows,
  );
  const added = (ridge * covariance.trace()) / tokens.columns + 1e-9;
  const factors = new CholeskyDecomposition(covariance.add(Dense.eye(tokens.columns).mul(added)));
  return {
    mean,
    centred,
    solve: (b: ArrayLike<number>) => Float32Array.from(factors.solve(Dense.columnVector(b)).to1DArray()),
  };
}

/** DINOv2's view of a part of a photo. */
export interface Glimpse {
  tokens: Matrix;
  /** How much its summary token attends to each patch. */
  attention: Float32Array;
  /** 1 for the patches that are known not to be the animal. */
  outside?: Uint8Array;
}

/** Strong, so that the probe keeps to what animals have in common, and works from a handful of photos. */
const TEACHER_RIDGE = 3;
const RELABELLINGS = 3;
/** How far from the background's mean toward the animal's. Under a half, since thin tips and pale patches are unusual. */
const BOUNDARY = 0.44;

/** For each patch: 1 for the animal, 0 for the background, and -1 if its attention says neither. */
function labelsByAttention({ attention, outside }: Glimpse): number[] {
  const most = max(attention, (share, patch) => (outside?.[patch] ? 0 : share))!;
  const usual = median(attention)!;
  return Array.from(attention, (share) => {
    if (share > most / 2) return 1;
    return share < usual ? 0 : -1;
  });
}

/**
 * A linear discriminant that needs no labels. It starts from the patches that draw most attention against those that
 * draw least, wherever in the frame they are, and then labels the patches itself.
 */
export function fitTeacher(simd: Simd, glimpses: Glimpse[]): Probe {
  const tokens = stackRows(glimpses.map((glimpse) => glimpse.tokens));
  const outside = glimpses.flatMap((glimpse) =>
    range(glimpse.tokens.rows).map((patch) => glimpse.outside?.[patch] === 1),
  );
  let labels = glimpses.flatMap(labelsByAttention);
  const { solve } = solver(simd, tokens, TEACHER_RIDGE);
  let probe = { weights: new Float32Array(tokens.columns), bias: 1 };
  for (let round = 0; round < RELABELLINGS; round++) {
    const { means, sizes } = meansByLabel(
      tokens,
      labels.map((label, patch) => (outside[patch] ? 0 : label)),
      2,
    );
    if (sizes.includes(0)) break;
    const direction = solve(row(means, 1).map((value, j) => value - means.values[j]));
    const [off, on] = [0, 1].map((label) => dot(direction, row(means, label)));
    if (!(on > off)) break;
    probe = {
      weights: direction.map((value) => (2 * value) / (on - off)),
      bias: (-2 * off) / (on - off) - 2 * BOUNDARY,
    };
    labels = Array.from(scoresOf(probe, tokens), (score) => (score > 0 ? 1 : 0));
  }
  return probe;
}

const STUDENT_RIDGE = 0.02;

/** Ridge regression from an early block's tokens to the teacher's scores. Close up it is as good, at a sixth of the cost. */
export function fitStudent(simd: Simd, tokens: Matrix, scores: Float32Array<ArrayBuffer>): Probe {
  const { mean, centred, solve } = solver(simd, tokens, STUDENT_RIDGE);
  const targets = matrix(
    1,
    tokens.rows,
    scores.map((score) => Math.max(-1, Math.min(1, score)) / tokens.rows),
  );
  const weights = solve(simd.multiply(centred, targets).values);
  return { weights, bias: targets.values.reduce((sum, share) => sum + share, 0) - dot(weights, mean) };
}
