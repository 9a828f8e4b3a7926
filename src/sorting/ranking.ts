import { sortByKey } from '../math/counting-sort.ts';
import { dot, matrix, meanRow, normalise, row, squaredDistance, type Matrix } from '../math/matrix.ts';

/** Every so many positions are sampled. A prime does not fall in step with the size of a folder or a chunk. */
const SAMPLE_STEP = 61;

/** A distance within which a few more than `limit` positions pass, going by a sample. */
function likelyCutOff(distances: Float32Array, eligible: (position: number) => boolean, limit: number): number {
  const sample: number[] = [];
  for (let position = 0; position < distances.length; position += SAMPLE_STEP) {
    if (eligible(position)) sample.push(distances[position]);
  }
  // The margin makes it rare that too few pass, which costs a second sort.
  const rank = Math.ceil((1.1 * limit) / SAMPLE_STEP) + 20;
  return Float32Array.from(sample).sort().at(rank) ?? Infinity;
}

/** Positions in `distances` that pass the test, nearest first, at most `limit` of them. */
export function nearestFirst(
  distances: Float32Array,
  eligible: (position: number) => boolean = () => true,
  limit = Infinity,
): Uint32Array<ArrayBuffer> {
  const farthest = limit < distances.length / 4 ? likelyCutOff(distances, eligible, limit) : Infinity;
  const passed = new Uint32Array(distances.length);
  let count = 0;
  for (let position = 0; position < distances.length; position++) {
    if (!(distances[position] > farthest) && eligible(position)) passed[count++] = position;
  }
  if (count < limit && farthest < Infinity) return nearestFirst(distances, eligible).slice(0, limit);
  // Non-negative floats order as their bits do.
  const bits = new Uint32Array(distances.buffer, distances.byteOffset, distances.length);
  const sorted = sortByKey(passed.subarray(0, count), bits);
  return limit < count ? sorted.slice(0, limit) : sorted;
}

export function centroidOf(members: Matrix): Matrix {
  return matrix(1, members.columns, meanRow(members));
}

const rowsOf = (vectors: Matrix) => Array.from({ length: vectors.rows }, (_, i) => row(vectors, i));

/** How many times nearer each candidate is to a rejected image than to any member, by squared distance; at least 1. */
export function rejectionRatios(candidates: Matrix, members: Matrix, rejected: Matrix): Float32Array<ArrayBuffer> {
  const kept = rowsOf(members);
  const removed = rowsOf(rejected);
  return new Float32Array(candidates.rows).map((_, i) => {
    const candidate = row(candidates, i);
    const nearest = (side: Float32Array[]) => Math.min(...side.map((other) => squaredDistance(candidate, other)));
    return Math.max(1, nearest(kept) / (nearest(removed) + 1e-9));
  });
}

const POWER_ITERATIONS = 12;

/**
 * Rows ordered along their main axis of variation, then dealt from both ends, so that the two least alike come first
 * and a mixed cluster shows at a glance.
 */
export function extremesFirst(members: Matrix): number[] {
  const mean = meanRow(members);
  const offsets = rowsOf(members).map((member) => member.map((value, j) => value - mean[j]));
  if (offsets.length === 0) return [];

  let axis = offsets.reduce((longest, offset) => (dot(offset, offset) > dot(longest, longest) ? offset : longest));
  for (let iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
    const next = new Float32Array(members.columns);
    for (const offset of offsets) {
      const position = dot(offset, axis);
      offset.forEach((value, j) => (next[j] += position * value));
    }
    normalise(next);
    axis = next;
  }

  const positions = offsets.map((offset) => dot(offset, axis));
  const order = positions.map((_, i) => i).sort((a, b) => positions[a] - positions[b]);
  return order.map((_, dealt) => {
    const depth = Math.floor(dealt / 2);
    return dealt % 2 === 0 ? order[depth] : order[order.length - 1 - depth];
  });
}
