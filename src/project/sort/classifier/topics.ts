import { min, sort } from 'd3-array';
import type { Classifier } from '../../../sorting/classifier/classifier.ts';
import { labelGroups } from '../../../sorting/label-groups.ts';
import type { Cluster, SortState } from '../../../sorting/state.ts';

/** One of a classifier's labels, as this project knows it. */
export interface Topic {
  /** The label, or the number of a cluster that has none. */
  title: string;
  /** From the top of the tree down. Empty for a cluster that has no label. */
  names: string[];
  clusters: Cluster[];
  /** The earlier work's labels that stand for it. There are several once the person has merged them. */
  earlier: number[];
}

/**
 * It is the same whenever that classifier predicts, so a label that was renamed here keeps its new name. The names are
 * part of it, since a classifier that is saved again with a corrected name keeps its id.
 */
export function holderIdOf({ id, labels }: Classifier, label: number): string {
  return [id, label, ...labels[label].names].join('/');
}

function earlierTopic({ holders, labels, branches }: SortState, earlier: Classifier, label: number) {
  const { names } = earlier.labels[label];
  const namesake = labels.clustersOf(labels.spelledLike(names.join('/')) ?? '').at(0);
  const bearer = holders.get(holderIdOf(earlier, label)) ?? namesake;
  return bearer ? { title: labels.of(bearer), names: branches.namesOf(bearer) } : { title: names.join('/'), names };
}

/** The earlier work's labels, and then those of the clusters. Renaming a label does not change the order. */
export function topicsOf(state: SortState, earlier: Classifier | undefined, isWanted: (cluster: Cluster) => boolean) {
  const topics = new Map<string, Topic>();
  function topicFor(title: string, names: string[]): Topic {
    if (!topics.has(title)) topics.set(title, { title, names, clusters: [], earlier: [] });
    return topics.get(title)!;
  }
  for (const label of earlier?.labels.keys() ?? []) {
    const { title, names } = earlierTopic(state, earlier!, label);
    topicFor(title, names).earlier.push(label);
  }
  const oldestFirst = sort(labelGroups(state), ({ clusters }) => min(clusters, ({ number }) => number));
  for (const { label, clusters } of oldestFirst) {
    if (clusters.some(isWanted)) topicFor(label, state.branches.namesOf(clusters[0])).clusters.push(...clusters);
  }
  return [...topics.values()];
}

/** Whether each topic is still called what it was. */
export function areCurrent(state: SortState, topics: Topic[], earlier?: Classifier): boolean {
  const titleOf = ({ id }: Cluster) => {
    const heir = state.successorOf(id);
    return heir ? state.titleOf(heir) : state.labelLeftBy(id);
  };
  return topics.every(
    (topic) =>
      topic.clusters.every((cluster) => titleOf(cluster) === topic.title) &&
      topic.earlier.every((label) => earlierTopic(state, earlier!, label).title === topic.title),
  );
}
