import { mean } from 'd3-array';
import { withResident, type Compute } from '../math/compute.ts';
import { meansByLabel, type Matrix } from '../math/matrix.ts';

/** The F1 of a nearest-centroid classifier, fitted and scored on the same vectors and averaged over the classes. */
export async function nccF1(compute: Compute, vectors: Matrix, truth: string[]): Promise<number> {
  const classes = new Map([...new Set(truth)].map((name, number) => [name, number]));
  const numbers = truth.map((name) => classes.get(name)!);
  const { means, sizes } = meansByLabel(vectors, numbers, classes.size);
  const { labels } = await withResident(compute, vectors, (resident) => resident.assign(means));

  const truePositives = new Uint32Array(classes.size);
  const predicted = new Uint32Array(classes.size);
  labels.forEach((label, i) => {
    predicted[label]++;
    if (label === numbers[i]) truePositives[label]++;
  });
  return mean(sizes, (size, label) => (2 * truePositives[label]) / (size + predicted[label]))!;
}
