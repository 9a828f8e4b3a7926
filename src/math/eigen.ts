import { EigenvalueDecomposition, Matrix as Dense } from 'ml-matrix';
import { withResident, type Compute } from './compute.ts';
import { dot, matrix, normalise, row, type Matrix } from './matrix.ts';
import { seededRandom } from './random.ts';

export interface Eigenpair {
  value: number;
  vector: number[];
}

/** A full decomposition takes about a second at this size, and grows with its cube. */
const MOST_EXACT_ROWS = 512;
const SUBSPACE_STEPS = 12;

/**
 * The `count` largest eigenpairs of a positive semi-definite matrix, by falling value. A large matrix is first reduced
 * by subspace iteration (Halko, Martinsson and Tropp, 2011), which is approximate where eigenvalues lie close together.
 */
export async function leadingEigenpairs(compute: Compute, symmetric: Dense, count: number): Promise<Eigenpair[]> {
  const size = symmetric.rows;
  const width = 2 * count + 16;
  if (size <= Math.max(MOST_EXACT_ROWS, 2 * width)) return decompose(symmetric, count);

  const random = seededRandom(0);
  const start = Float32Array.from({ length: width * size }, () => random() - 0.5);
  const operator = matrix(size, size, Float32Array.from(symmetric.to1DArray()));
  const apply = (vectors: Matrix) => withResident(compute, vectors, (resident) => resident.multiply(operator));
  let basis = matrix(width, size, start);
  for (let step = 0; step < SUBSPACE_STEPS; step++) basis = orthonormalise(await apply(basis));

  // Rayleigh-Ritz: decompose the matrix within the subspace, then map the eigenvectors back.
  const toDense = ({ values }: Matrix) => Dense.from1DArray(width, size, values);
  const vectors = toDense(basis);
  const products = toDense(await apply(basis));
  return decompose(products.mmul(vectors.transpose()), count).map(({ value, vector }) => ({
    value,
    vector: Dense.rowVector(vector).mmul(vectors).getRow(0),
  }));
}

function decompose(symmetric: Dense, count: number): Eigenpair[] {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(symmetric, { assumeSymmetric: true });
  return Array.from({ length: count }, (_, rank) => {
    const index = symmetric.rows - 1 - rank;
    return { value: realEigenvalues[index], vector: eigenvectorMatrix.getColumn(index) };
  });
}

/** Gram-Schmidt in place, many times faster than ml-matrix's QR. A row that adds no direction becomes zero. */
function orthonormalise(basis: Matrix): Matrix {
  for (let i = 0; i < basis.rows; i++) {
    const vector = row(basis, i);
    // The second pass removes the rounding of the first.
    for (let pass = 0; pass < 2; pass++) {
      for (let earlier = 0; earlier < i; earlier++) {
        const other = row(basis, earlier);
        const overlap = dot(vector, other);
        for (let j = 0; j < vector.length; j++) vector[j] -= overlap * other[j];
      }
      if (pass > 0 && dot(vector, vector) < 0.5) vector.fill(0);
      normalise(vector);
    }
  }
  return basis;
}
