import { excluding, nearestOf, withResident, type Compute } from '../math/compute.ts';
import { matrix } from '../math/matrix.ts';
import { descriptors } from '../math/neighbours.ts';

const agrees = (found: ArrayLike<number>, expected: number[]) =>
  expected.every((value, at) => Math.abs(found[at] - value) < 1e-4);

/** Runs every kernel on a case worked by hand, since some drivers compute wrongly and report no error. */
export async function checkKnownAnswer(compute: Compute): Promise<void> {
  const points = matrix(4, 2, Float32Array.of(0, 0, 0, 2, 10, 0, 10, 4));
  const starts = matrix(2, 2, Float32Array.of(1, 1, 7, 3));
  const bytes = descriptors(3, 4, Int8Array.of(0, 0, 0, 9, -5, 0, 0, 0, 1, 2, 3, 4));
  const query = descriptors(1, 4, Int8Array.of(-1, 0, 0, 1));
  const near = await nearestOf(compute, bytes, query, 2);
  const nearest = await nearestOf(compute, bytes, query, 1);
  const isRight = await withResident(compute, points, async (resident) => {
    const { centroids, labels, distances } = await resident.lloyd(starts, 1);
    const toOrigin = await resident.assign(matrix(1, 2));
    const products = await resident.multiply(starts);
    const outside = await resident.nearest(starts, 1, { groups: Int32Array.of(0, 0, 1, 1), ...excluding([[0], [1]]) });
    return (
      agrees(near.rows, [1, 2]) &&
      agrees(near.distances, [17, 26]) &&
      agrees([...nearest.rows, ...nearest.distances], [1, 17]) &&
      agrees(centroids.values, [0, 1, 10, 2]) &&
      agrees(labels, [0, 0, 1, 1]) &&
      agrees(distances, [1, 1, 4, 4]) &&
      agrees(toOrigin.distances, [0, 4, 100, 116]) &&
      agrees(products.values, [0, 0, 2, 6, 10, 70, 14, 82]) &&
      agrees(outside.rows, [2, 1]) &&
      agrees(outside.distances, [82, 50])
    );
  });
  if (!isRight) {
    throw new Error('The graphics card gave wrong answers in a check.');
  }
}
