import { range, sum } from 'd3-array';
import { simd } from '../../../compute/cpu/simd.ts';
import { row, stackRows, takeRows, type Matrix } from '../../../math/matrix.ts';
import { seededRandom } from '../../../math/random.ts';
import { highestScore, largestAt, probabilitiesOf, quantiseInputs } from '../../../sorting/classifier/classifier.ts';
import type { Fit } from '../../../sorting/classifier/classifier.ts';
import { isFamiliar, withComparer, type Classified } from '../../../sorting/classifier/familiarity.ts';
import { asInputs, inputLength } from '../../../sorting/learning/head.ts';
import { reduce } from '../../../sorting/reduction.ts';
import type { Job } from '../../core/jobs.ts';
import type { FeatureStore } from '../features/feature-store.ts';
import type { Sort } from '../parts.ts';

type Parts = Sort<'images' | 'machine' | 'settings'>;

/** By image. The label is -1 for one that was not asked about, or that has ruled out every label. */
export interface Verdicts {
  labels: Int32Array;
  scores: Float32Array;
  familiar: Uint8Array;
}

export interface Asking {
  isAsked(image: number): boolean;
  /** The labels that the image must not get. */
  ruledOut(image: number): number[];
}

/** The peers are chosen among this many of the collection's images. */
const MOST_SAMPLED = 30_000;
const ROWS_AT_ONCE = 4096;
/** If the labels that an image was taken out of leave less than this to the others, it is like nothing else known. */
const LEAST_LEFT = 0.1;

/** The stored features of the images that are asked about. An image that comes twice has its newer features last. */
async function* batchesOf(store: FeatureStore, isAsked: (image: number) => boolean) {
  let images: number[] = [];
  let pieces: Matrix[] = [];
  for (const [number, keys] of [...store.chunks].entries()) {
    const owners = store.images.positionsOf(keys);
    const rows = range(owners.length).filter((i) => store.has(owners[i]) && isAsked(owners[i]));
    if (rows.length === 0) continue;
    images = images.concat(rows.map((i) => owners[i]));
    pieces.push(takeRows(await store.chunk(number), rows));
    if (images.length < ROWS_AT_ONCE) continue;
    yield { images, features: stackRows(pieces) };
    images = [];
    pieces = [];
  }
  if (images.length > 0) yield { images, features: stackRows(pieces) };
}

/** Gives each image that is asked about its likeliest label, in one pass over the features. */
export async function classify(parts: Parts, store: FeatureStore, fit: Fit, asking: Asking, job: Job) {
  const { count } = parts.images;
  const compute = await parts.machine.compute();
  async function classified(features: Matrix): Promise<Classified> {
    if (features.columns !== inputLength(fit))
      throw new Error(`This classifier takes ${inputLength(fit)} features, and the images have ${features.columns}.`);
    const inputs = asInputs(await reduce(compute, fit.input, features));
    return { inputs: quantiseInputs(inputs), probabilities: probabilitiesOf(simd, fit.layers, inputs) };
  }

  job.describe('Comparing the images with its examples');
  const embedded = parts.images.inKeyOrder((image) => store.has(image));
  const sample = await classified(await store.features(embedded.subarray(0, MOST_SAMPLED)));
  const isAsked = (image: number) => image < count && asking.isAsked(image);
  const total = embedded.filter(isAsked).length;
  const verdicts: Verdicts = {
    labels: new Int32Array(count).fill(-1),
    scores: new Float32Array(count),
    familiar: new Uint8Array(count),
  };
  const context = { compute, random: seededRandom(parts.settings.current.seed), sizes: fit.input.sizes.length };
  await withComparer(context, fit.memory, sample, async (compare) => {
    let done = 0;
    for await (const { images, features } of batchesOf(store, isAsked)) {
      await job.checkpoint();
      const batch = await classified(features);
      const comparison = await compare(batch);
      images.forEach((image, i) => {
        const probabilities = row(batch.probabilities, i);
        for (const label of asking.ruledOut(image)) probabilities[label] = 0;
        const label = largestAt(probabilities);
        verdicts.labels[image] = probabilities[label] > 0 ? label : -1;
        verdicts.scores[image] = highestScore(fit) * probabilities[label];
        verdicts.familiar[image] = Number(
          sum(probabilities) >= LEAST_LEFT && isFamiliar(fit.familiarity, comparison, i),
        );
      });
      done += images.length;
      job.report(Math.min(done, total), total);
    }
  });
  return verdicts;
}
