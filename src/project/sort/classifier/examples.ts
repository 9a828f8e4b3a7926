import { range } from 'd3-array';
import { takeRows } from '../../../math/matrix.ts';
import { descriptorRow, descriptors } from '../../../math/neighbours.ts';
import { MOST_REMEMBERED, quantiseInputs } from '../../../sorting/classifier/classifier.ts';
import type { Classifier, Memory } from '../../../sorting/classifier/classifier.ts';
import { groupIndices } from '../../../sorting/label-groups.ts';
import { cappedSample } from '../../../sorting/learning/capped-sample.ts';
import { asInputs } from '../../../sorting/learning/head.ts';
import { reduce, type Reduction } from '../../../sorting/reduction.ts';
import type { FeatureSpace } from '../features/feature-space.ts';
import type { Sort } from '../parts.ts';
import type { Topic } from './topics.ts';

/** What a classifier is trained on. A label is its topic's index. */
export interface Examples {
  input: Reduction;
  memory: Memory;
  /** For each example, its image, or -1 if it is from the earlier work. */
  images: Int32Array;
  /** For each label, how many images its examples stand for. */
  counts: number[];
}

type Parts = Sort<'images' | 'journal' | 'machine'>;

const IMAGES_A_COMPONENT = 8;
const FEWEST_COMPONENTS = 6;

/**
 * A small collection gets fewer components. Its later ones describe only its own images, so that every other image
 * would look unfamiliar.
 */
async function inputFor(space: FeatureSpace): Promise<Reduction> {
  const { pca, ...rest } = await space.supervisedInputs.reduction();
  const supported = Math.max(FEWEST_COMPONENTS, Math.floor(space.count / IMAGES_A_COMPONENT));
  const kept = Math.min(pca.axes.rows, supported);
  return { ...rest, pca: { ...pca, axes: takeRows(pca.axes, range(kept)), variances: pca.variances.slice(0, kept) } };
}

function countsOf(labels: Iterable<number>, labelCount: number): number[] {
  const counts = Array<number>(labelCount).fill(0);
  for (const label of labels) counts[label]++;
  return counts;
}

/** For each label, how many images one of its examples stands for. */
export function weightsOf({ memory, counts }: Examples): number[] {
  return countsOf(memory.labels, counts.length).map((examples, label) => counts[label] / examples);
}

/** The rows of the earlier work's memory, less the images that have a label here too. No label loses its first row. */
function rememberedRows({ images }: Parts, { memory }: Classifier, isLabelled: (image: number) => boolean): number[] {
  const labelled = new Set(images.keysOf(images.positionsOf(memory.keys).filter(isLabelled)));
  const isFirst = (row: number) => memory.labels[row] !== memory.labels[row - 1];
  return range(memory.labels.length).filter((row) => isFirst(row) || !labelled.has(memory.keys[row]));
}

/**
 * The sorted images and the earlier work's memory, label by label. Predictions are in no cluster, so they are never
 * among them. Where a label is cut short, the project's own images stay.
 */
export async function examplesOf(parts: Parts, space: FeatureSpace, topics: Topic[], earlier?: Classifier) {
  const { images, journal, machine } = parts;
  const groups = topics.map(({ title, clusters }) => ({ label: title, clusters }));
  const ownLabels = groupIndices(journal.state, groups);
  const isLabelled = (image: number) => ownLabels[image] >= 0 && space.has(image);
  const own = images.inKeyOrder(isLabelled);
  const counts = countsOf(
    own.map((image) => ownLabels[image]),
    topics.length,
  );

  // Row r of the earlier memory goes by the number `first` + r.
  const first = ownLabels.length;
  const rows = earlier ? rememberedRows(parts, earlier, isLabelled) : [];
  const labels = new Int32Array(first + (earlier?.memory.labels.length ?? 0));
  labels.set(ownLabels);
  if (earlier) {
    const topicOf = new Map(topics.flatMap((topic, index) => topic.earlier.map((label) => [label, index])));
    const remembered = countsOf(earlier.memory.labels, earlier.labels.length);
    for (const row of rows) {
      const label = earlier.memory.labels[row];
      labels[first + row] = topicOf.get(label)!;
      counts[topicOf.get(label)!] += earlier.labels[label].images / remembered[label];
    }
  }
  const sample = cappedSample(Uint32Array.from([...own, ...rows.map((row) => first + row)]), labels, MOST_REMEMBERED);

  const input = earlier?.input ?? (await inputFor(space));
  const sampledImages = sample.filter((example) => example < first);
  const sampledKeys = images.keysOf(sampledImages);
  const features = await space.features(sampledImages);
  const ownInputs = features.rows > 0 ? asInputs(await reduce(await machine.compute(), input, features)) : features;
  const quantised = quantiseInputs(ownInputs);
  const memory: Memory = {
    inputs: descriptors(sample.length, input.pca.axes.rows + input.sizes.length),
    labels: Int32Array.from(sample, (example) => labels[example]),
    keys: new BigUint64Array(sample.length),
  };
  let nextOwn = 0;
  sample.forEach((example, i) => {
    const from = example < first ? { inputs: quantised, keys: sampledKeys } : earlier!.memory;
    const row = example < first ? nextOwn++ : example - first;
    descriptorRow(memory.inputs, i).set(descriptorRow(from.inputs, row));
    memory.keys[i] = from.keys[row];
  });
  const exampleImages = Int32Array.from(sample, (example) => (example < first ? example : -1));
  return { input, memory, images: exampleImages, counts } satisfies Examples;
}
