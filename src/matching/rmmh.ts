import { withResident, type Compute } from '../math/compute.ts';
import { dot, matrix, meanRow, normalise, row, takeRows, type Matrix } from '../math/matrix.ts';
import { toMatrix, type Descriptors } from '../math/neighbours.ts';
import { sampleRows, type Random } from '../math/random.ts';
import { subtractRow } from '../math/slabs.ts';

// Random maximum margin hashing (Joly and Buisson 2011): each bit is the side of a plane that best parts a few random
// descriptors, labelled at random.
export const CODE_BITS = 128;
export const CODE_WORDS = CODE_BITS / 32;
const POINTS_PER_BIT = 32;
const SWEEPS = 300;

/** Bit j is set where `normals[j] · x + offsets[j]` is positive. Normals have unit length. */
export interface Hyperplanes {
  normals: Matrix;
  offsets: Float32Array<ArrayBuffer>;
}

/** The linear SVM between even and odd rows, by coordinate descent on its dual. */
export function widestPlane(points: Matrix): { normal: Float32Array; offset: number } {
  const mean = meanRow(points);
  const centred = subtractRow(points, mean);
  const rows = Array.from({ length: points.rows }, (_, i) => row(centred, i));
  const sign = (i: number) => (i % 2 === 0 ? 1 : -1);
  // A constant column this large stands in for the bias. The cap on the weights matters only if two rows coincide.
  const spread = rows.reduce((sum, vector) => sum + dot(vector, vector), 0) / rows.length || 1;
  const cap = 1e3 / spread;
  const gram = rows.map((a, i) => rows.map((b, j) => sign(i) * sign(j) * (dot(a, b) + spread)));
  const weights = rows.map(() => 0);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let i = 0; i < gram.length; i++) {
      const step = (1 - dot(gram[i], weights)) / gram[i][i];
      weights[i] = Math.max(0, Math.min(cap, weights[i] + step));
    }
  }

  const normal = mean.map((_, j) => rows.reduce((sum, vector, i) => sum + sign(i) * weights[i] * vector[j], 0));
  const bias = weights.reduce((sum, weight, i) => sum + sign(i) * weight * spread, 0);
  const length = Math.sqrt(dot(normal, normal)) || 1;
  normalise(normal);
  return { normal, offset: bias / length - dot(normal, mean) };
}

export function trainHyperplanes(sample: Matrix, random: Random): Hyperplanes {
  const planes = { normals: matrix(CODE_BITS, sample.columns), offsets: new Float32Array(CODE_BITS) };
  for (let bit = 0; bit < CODE_BITS; bit++) {
    const { normal, offset } = widestPlane(takeRows(sample, sampleRows(sample.rows, POINTS_PER_BIT, random)));
    row(planes.normals, bit).set(normal);
    planes.offsets[bit] = offset;
  }
  return planes;
}

export async function encode(
  compute: Compute,
  { normals, offsets }: Hyperplanes,
  described: Descriptors,
): Promise<Uint32Array<ArrayBuffer>> {
  const { values } = await withResident(compute, toMatrix(described), (resident) => resident.multiply(normals));
  const codes = new Uint32Array(CODE_WORDS * described.rows);
  for (let at = 0; at < values.length; at++) {
    // No branch, since half of the bits are set and it could not be predicted.
    const bit = Number(values[at] + offsets[at % CODE_BITS] > 0);
    codes[at >> 5] |= bit << (at & 31);
  }
  return codes;
}
