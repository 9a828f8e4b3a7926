import { nanoid } from 'nanoid';
import type { Classifier } from '../../../sorting/classifier/classifier.ts';
import { limitsElsewhere } from '../../../sorting/classifier/familiarity.ts';
import type { Change } from '../../../sorting/decisions.ts';
import { knownDetails, type ImportedDetails } from '../../../sorting/record/label-details.ts';
import { labelsDownTo } from '../../../sorting/record/paths.ts';
import { isRuledOut } from '../../../sorting/record/standing.ts';
import { UNSORTED, type SortState } from '../../../sorting/state.ts';
import type { Job } from '../../core/jobs.ts';
import type { FeatureStore } from '../features/feature-store.ts';
import { placing } from '../labels/assigning.ts';
import type { Sort } from '../parts.ts';
import { classify, type Asking, type Verdicts } from './classifying.ts';
import type { Taught } from './teaching.ts';
import { areCurrent, holderIdOf, type Topic } from './topics.ts';

type Parts = Sort<'images' | 'journal' | 'machine' | 'settings'>;

function askingOf(state: SortState, topics: Topic[]): Asking {
  const bearers = topics.map(({ title, clusters }) => clusters.at(0) ?? state.labels.clustersOf(title).at(0));
  const hasObjections = (image: number) => state.everRejected.has(image) || state.checks.answers.has(image);
  return {
    isAsked: (image) => state.owners[image] === UNSORTED,
    ruledOut(image) {
      if (!hasObjections(image)) return [];
      return bearers.flatMap((bearer, label) => (bearer && isRuledOut(state, bearer, image) ? label : []));
    },
  };
}

/** Lets go of the holders that are not `kept`. One that images were taken out of stays, since it remembers that. */
export function releasing({ holders }: SortState, kept: Set<string>): Change[] {
  const idle = [...holders.values()].filter(({ id, rejected }) => !kept.has(id) && rejected.size === 0);
  return idle.map(({ id }) => ({ kind: 'unhold', holder: id }));
}

/** The id that stands for each topic, and the changes that put in the tree the labels which it lacks. */
function holding(state: SortState, { topics, earlier }: Taught) {
  const changes: Change[] = [];
  const place = placing(state.branches, changes);
  const kept = new Set<string>();
  const bearers = topics.map((topic) => {
    if (topic.names.length === 0) return topic.clusters[0].id;
    const ids = topic.earlier.map((label) => holderIdOf(earlier!, label));
    if (ids.length === 0) ids.push(state.labels.holderOf(topic.title)?.id ?? nanoid(10));
    for (const holder of ids) {
      kept.add(holder);
      if (state.holders.has(holder)) continue;
      changes.push({ kind: 'hold', holder });
      place(holder, topic.names);
    }
    return ids[0];
  });
  return { bearers, changes: [...releasing(state, kept), ...changes] };
}

/** The earlier work's ids, for its labels that are new to the tree. What the project knows itself comes first. */
function describing(state: SortState, earlier: Classifier, topics: Topic[], imported: ImportedDetails): Change[] {
  const isNew = (topic: Topic) => topic.earlier.some((label) => !state.holders.has(holderIdOf(earlier, label)));
  const nodes = new Set(topics.filter(isNew).flatMap(({ title }) => labelsDownTo(title)));
  return earlier.details.flatMap(({ label, details: given }): Change[] => {
    if (!nodes.has(label) || state.labelDetails.has(label)) return [];
    const known = knownDetails(imported(label) ?? {}) ?? {};
    const details = knownDetails(Object.fromEntries(Object.entries(given).filter(([field]) => !(field in known))));
    return details ? [{ kind: 'describe', label, details }] : [];
  });
}

/** One change for each label's familiar images, and one for its unfamiliar. Those sorted meanwhile are left out. */
function predicting({ owners }: SortState, { labels, scores, familiar }: Verdicts, bearers: string[]): Change[] {
  const lists = bearers.map((): number[][] => [[], []]);
  labels.forEach((label, image) => {
    if (label >= 0 && owners[image] === UNSORTED) lists[label][familiar[image]].push(image);
  });
  const changes = lists.flatMap((pair, label) =>
    pair.map((images, isFamiliar) => ({
      kind: 'predict' as const,
      bearer: bearers[label],
      images: Uint32Array.from(images),
      scores: Float32Array.from(images, (image) => scores[image]),
      isFamiliar: isFamiliar === 1,
    })),
  );
  return changes.filter(({ images }) => images.length > 0);
}

/** Predicts a label for every unsorted image, in place of any earlier predictions. Resolves to the decision's step. */
export async function recordPredictions(parts: Parts, store: FeatureStore, taught: Taught, job: Job): Promise<string> {
  const { journal } = parts;
  const { classifier, topics, earlier } = taught;
  const fit = earlier ? { ...classifier, familiarity: limitsElsewhere(classifier) } : classifier;
  const verdicts = await classify(parts, store, fit, askingOf(journal.state, topics), job);
  await job.checkpoint();
  const step = nanoid(10);
  await journal.decide((state) => {
    if (!areCurrent(state, topics, earlier)) throw new Error('Labels were renamed meanwhile. Predict again.');
    const { bearers, changes } = holding(state, taught);
    if (earlier) changes.push(...describing(state, earlier, topics, journal.imported));
    changes.push({ kind: 'unpredict' }, ...predicting(state, verdicts, bearers));
    return { verb: 'predict', clicks: 1, source: classifier.name, step, changes };
  });
  return step;
}
