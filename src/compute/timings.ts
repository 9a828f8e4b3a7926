import { withResident, type Compute } from '../math/compute.ts';
import { kmeans } from '../math/kmeans.ts';
import { matrix, type Matrix } from '../math/matrix.ts';
import { fitPca } from '../math/pca.ts';
import { seededRandom } from '../math/random.ts';
import { slabs } from '../math/slabs.ts';

/** The better of two runs, since the first compiles the kernels. */
export async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  let best = Infinity;
  for (let run = 0; run < 2; run++) {
    const start = performance.now();
    await work();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

export function uniform(rows: number, columns: number): Matrix {
  return matrix(rows, columns, new Float32Array(rows * columns).map(seededRandom(rows)));
}

const STEPS = 10;

/** Yields a name and a time for each piece of work, on that many uniform random points. */
export async function* timeKernels(compute: Compute, rows: number): AsyncGenerator<[string, number]> {
  const points = uniform(rows, 32);
  const k = Math.min(1000, rows / 20);
  const shape = `${rows.toLocaleString('en')} × 32`;
  const resident = await compute.load(points);
  try {
    const centroids = uniform(k, 32);
    yield [`Distances from ${shape} to one centre`, await milliseconds(() => resident.assign(uniform(1, 32)))];
    const steps = await milliseconds(() => resident.lloyd(centroids, STEPS));
    yield [`One k-means step, ${shape}, k = ${k}`, steps / (STEPS + 1)];
  } finally {
    resident.release();
  }
  const cluster = () => kmeans(compute, points, { k, iterations: 20, random: seededRandom(1) });
  yield [`k-means with seeding, ${shape}, k = ${k}`, await milliseconds(cluster)];

  // The work grows with the square, which only a graphics card keeps up with.
  const [some] = slabs(points, compute.path === 'gpu' ? rows : rows / 5);
  const start = performance.now();
  await withResident(compute, some, (all) => all.nearest(some, 8));
  yield [`Exact 8 nearest neighbours of ${some.rows.toLocaleString('en')} × 32`, performance.now() - start];

  const features = uniform(Math.min(20_000, rows), 384);
  yield [`PCA of ${features.rows.toLocaleString('en')} × 384`, await milliseconds(() => fitPca(compute, features, 64))];
}
