import { isTrained } from '../../../embedding/recipes.ts';
import type { Classifier } from '../../../sorting/classifier/classifier.ts';
import { isHeldOut } from '../../../sorting/learning/trained-model.ts';
import type { Cluster } from '../../../sorting/state.ts';
import type { Job } from '../../core/jobs.ts';
import type { FeatureSpace } from '../features/feature-space.ts';
import type { Sort } from '../parts.ts';
import { described } from './describing.ts';
import { examplesOf } from './examples.ts';
import { fit, hashOf } from './fitting.ts';
import { topicsOf, type Topic } from './topics.ts';

export type Teaching = Sort<'images' | 'journal' | 'machine' | 'settings' | 'taxonomy'>;

export interface TeachingOptions {
  /** Work to build on, if it is of the same features. Its memory is learned again, so that nothing is forgotten. */
  earlier?: Classifier;
  /** If it was trained on the very same examples, it is not trained again. */
  latest?: Classifier;
  /** Leaves out clusters that have no label, since their numbers mean nothing elsewhere. */
  isForFile?: boolean;
  /** Rests the scores, calibration and limits of familiarity on the images that networks do not train on. */
  scoresHeldOut?: boolean;
}

/** A classifier, and what each of its labels is in this project. */
export interface Taught {
  classifier: Classifier;
  topics: Topic[];
  /** The earlier work that the topics refer to. */
  earlier?: Classifier;
}

/** Makes a classifier of the project's labels, on those features. It stores nothing. */
export async function teachClassifier(
  parts: Teaching,
  space: FeatureSpace,
  job: Job,
  { latest, isForFile, scoresHeldOut, ...options }: TeachingOptions = {},
): Promise<Taught> {
  const { state } = parts.journal;
  const earlier = options.earlier?.featureKey === space.key ? options.earlier : undefined;
  const withEmbedded = new Set(state.owners.filter((_, image) => space.has(image)));
  const isWanted = (cluster: Cluster) => withEmbedded.has(cluster.number) && (!isForFile || !!state.labels.of(cluster));
  const topics = topicsOf(state, earlier, isWanted);
  if (topics.length === 0) throw new Error('Label some images first: name clusters, or use folder names as labels.');
  const isAsEarlier = topics.every((topic) => topic.clusters.length === 0 && topic.earlier.length === 1);
  if (earlier && isAsEarlier && !isForFile) return { classifier: earlier, topics, earlier };

  job.describe('Learning the labels');
  const examples = await examplesOf(parts, space, topics, earlier);
  const id = await hashOf(parts, space.key, examples);
  const known = isAsEarlier ? earlier : [latest].find((other) => other?.id === id);
  // A network that has learned an image's label would make a classifier look far surer than it is.
  const knowsLabels = isTrained(space.recipe) && space.recipe.learned === 'supervised';
  const mayScore = scoresHeldOut || knowsLabels ? isHeldOut : undefined;
  const fitted = known ?? { ...(await fit(parts, examples, job, mayScore)), id, featureKey: space.key };
  return { classifier: await described(parts, fitted, { topics, examples, earlier }), topics, earlier };
}
