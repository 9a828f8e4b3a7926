import { median } from 'd3-array';
import { withResident } from '../../src/math/compute.ts';
import { kmeans } from '../../src/math/kmeans.ts';
import { fitPca } from '../../src/math/pca.ts';
import { seededRandom } from '../../src/math/random.ts';
import { randomMatrix } from '../kernels/reference.ts';

/** The median of three runs, after one that compiles the shaders. */
export async function milliseconds(work) {
  const times = [];
  for (let run = 0; run < 4; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times.slice(1));
}

/** Yields a name and a time for each piece of work, on uniform random points. `share` scales their number. */
export async function* timeKernels(compute, share) {
  for (const [fullRows, columns, k] of [
    [100_000, 32, 256],
    [1_000_000, 64, 1000],
  ]) {
    const points = randomMatrix(fullRows * share, columns, 1);
    const [one, axes, centres] = [1, 64, k].map((rows) => randomMatrix(rows, columns, 2));
    const shape = `${points.rows} x ${columns}`;
    // Loading only queues the copy, so it is timed with the first use.
    const load = () => withResident(compute, points, (fresh) => fresh.assign(one));
    yield [`load and assign ${shape}, k = 1`, await milliseconds(load)];
    const resident = await compute.load(points);
    yield [`assign ${shape}, k = 1`, await milliseconds(() => resident.assign(one))];
    yield [`assign ${shape}, k = ${k}`, await milliseconds(() => resident.assign(centres))];
    yield [`5 Lloyd steps ${shape}, k = ${k}`, await milliseconds(() => resident.lloyd(centres, 5))];
    yield [`multiply ${shape} by 64`, await milliseconds(() => resident.multiply(axes))];
    resident.release();
    // Seeding does not shrink with the points, and would take a software adapter minutes.
    if (share < 1) continue;
    const cluster = () => kmeans(compute, points, { k, iterations: 20, random: seededRandom(1) });
    yield [`k-means ${shape}, k = ${k}, 20 iterations, with seeding`, await milliseconds(cluster)];
  }
  const features = randomMatrix(20_000 * share, 384, 3);
  yield [`PCA ${features.rows} x 384 to 64`, await milliseconds(() => fitPca(compute, features, 64))];
}
