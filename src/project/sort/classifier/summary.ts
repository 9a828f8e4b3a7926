import { sort, sum } from 'd3-array';
import { SURE_SCORE, type Classifier, type LabelScores } from '../../../sorting/classifier/classifier.ts';
import { standingReader, titleIn } from '../../../sorting/record/standing.ts';
import type { SortState } from '../../../sorting/state.ts';
import type { Sort } from '../parts.ts';
import { topicsOf } from './topics.ts';

/** The images that a classifier has predicted for one label. */
export interface PredictedLabel {
  title: string;
  images: number;
  /** The first few. */
  examples: number[];
}

export interface PredictionSummary {
  /** Commonest first. */
  labels: PredictedLabel[];
  predicted: number;
  /** Of the predicted, those that are scored over `SURE_SCORE`. */
  sure: number;
  unfamiliar: number;
  /** Unsorted images that have no prediction, as those that were added since. */
  unpredicted: number;
}

export interface ClassifierSummary {
  /** The name of the earlier work, if the project started from any. */
  earlier?: string;
  /** The classifier that was trained or chosen last. */
  latest?: Pick<Classifier, 'name' | 'accuracy'> & {
    images: number;
    labels: ({ title: string; images: number; examples: Blob[] } & LabelScores)[];
  };
}

const EXAMPLES = 12;

/** One pass over the images. */
export function summarisePredictions(state: SortState): PredictionSummary {
  const labels = new Map<string, PredictedLabel>();
  const standingOf = standingReader(state);
  let sure = 0;
  let unfamiliar = 0;
  const considered = state.predicted.groups.length > 0 ? state.owners.length : 0;
  for (let image = 0; image < considered; image++) {
    const standing = standingOf(image);
    if (standing.status === 'unfamiliar') unfamiliar++;
    if (!standing.prediction) continue;
    const title = titleIn(state, standing)!;
    if (!labels.has(title)) labels.set(title, { title, images: 0, examples: [] });
    const label = labels.get(title)!;
    label.images++;
    if (label.examples.length < EXAMPLES) label.examples.push(image);
    if (standing.prediction.score > SURE_SCORE) sure++;
  }
  const predicted = sum(labels.values(), ({ images }) => images);
  const unpredicted = state.owners.length - state.sorted - predicted - unfamiliar;
  return { labels: sort(labels.values(), ({ images }) => -images), predicted, sure, unfamiliar, unpredicted };
}

export const predictionSummary = ({ journal }: Sort<'journal'>) => summarisePredictions(journal.state);

export async function classifierSummary({ classifiers }: Sort<'classifiers'>): Promise<ClassifierSummary> {
  const earlier = await classifiers.get('earlier');
  const latest = (await classifiers.get('own')) ?? earlier;
  if (!latest) return {};
  const labels = latest.labels.map(({ names, images, examples }, label) => ({
    title: names.join('/'),
    images,
    examples,
    ...latest.scores[label],
  }));
  const { name, accuracy } = latest;
  const images = sum(labels, (label) => label.images);
  return { earlier: earlier?.name, latest: { name, accuracy, images, labels: sort(labels, (label) => -label.images) } };
}

/** What a label looked like in the earlier work. */
export async function earlierExamples({ classifiers, journal }: Sort<'classifiers' | 'journal'>, label: string) {
  const earlier = await classifiers.get('earlier');
  const topic = topicsOf(journal.state, earlier, () => false).find(({ title }) => title === label);
  return topic?.earlier.flatMap((index) => earlier!.labels[index].examples) ?? [];
}
