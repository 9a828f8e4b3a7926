import { Matrix as Dense } from 'ml-matrix';
import { withResident, type Compute } from './compute.ts';
import { leadingEigenpairs } from './eigen.ts';
import { matrix, meanRow, row, stackRows, transpose, type Matrix } from './matrix.ts';
import { slabs, subtractRow } from './slabs.ts';

/** Axes are unit rows by falling variance, each with its largest value positive. Past the data's rank both are zero. */
export interface Pca {
  mean: Float32Array<ArrayBuffer>;
  axes: Matrix;
  variances: Float32Array<ArrayBuffer>;
}

/** Points whose products are summed in f32, before the sums carry on in f64. */
const COVARIANCE_ROWS = 1000;
/** Bounds the centred copy that projecting makes. */
const PROJECTION_VALUES = 2 ** 22;
/** The relative error of a covariance summed in f32, with a margin. */
const ROUNDING = 2e-6;

/** Finds min(components, columns) principal axes from the sample covariance, in O(rows x columns²). */
export async function fitPca(compute: Compute, points: Matrix, components: number): Promise<Pca> {
  const { rows, columns } = points;
  const count = Math.min(components, columns);
  const mean = rows > 0 ? meanRow(points) : new Float32Array(columns);
  if (!mean.every(Number.isFinite)) throw new Error('PCA needs vectors of finite numbers.');
  const pca = { mean, axes: matrix(count, columns), variances: new Float32Array(count) };
  if (rows < 2) return pca;

  const covariance = await covarianceOf(compute, points, mean);
  const deviations = covariance.diag().map(Math.sqrt);
  const pairs = await leadingEigenpairs(compute, covariance, Math.min(count, rows - 1));
  for (const [c, { value: variance, vector: axis }] of pairs.entries()) {
    // Rounding scales with the columns that an axis draws on, so a small column beside a large one still counts.
    const scale = axis.reduce((sum, value, j) => sum + (value * deviations[j]) ** 2, 0);
    const noise = ROUNDING * Math.sqrt(columns) * scale + Number.EPSILON * columns * pairs[0].value;
    if (variance <= noise) break;
    const sign = Math.sign(axis.reduce((largest, value) => (Math.abs(value) > Math.abs(largest) ? value : largest)));
    row(pca.axes, c).set(axis.map((value) => value * sign));
    pca.variances[c] = variance;
  }
  return pca;
}

/** Each point's coordinates along the axes: points.rows by axes.rows. */
export async function project(compute: Compute, { mean, axes }: Pca, points: Matrix): Promise<Matrix> {
  const parts = [matrix(0, axes.rows)];
  for (const slab of slabs(points, Math.ceil(PROJECTION_VALUES / mean.length))) {
    parts.push(await withResident(compute, subtractRow(slab, mean), (resident) => resident.multiply(axes)));
  }
  return stackRows(parts);
}

async function covarianceOf(compute: Compute, points: Matrix, mean: Float32Array): Promise<Dense> {
  const sums = new Float64Array(points.columns ** 2);
  for (const slab of slabs(points, COVARIANCE_ROWS)) {
    const features = transpose(subtractRow(slab, mean));
    const { values } = await withResident(compute, features, (resident) => resident.multiply(features));
    for (let at = 0; at < sums.length; at++) sums[at] += values[at];
  }
  return Dense.from1DArray(points.columns, points.columns, sums).div(points.rows - 1);
}
