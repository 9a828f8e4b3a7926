import { labelGroups } from '../label-groups.ts';
import type { Cluster, SortState } from '../state.ts';
import { bestOffer, type Offer } from './offers.ts';
import type { Predictions } from './predictions.ts';

/** All that growing goes by, but for the vectors. */
export interface Situation {
  state: SortState;
  pageSize: number;
  /** While Baleen learns from clicks, the clusters of one label grow as one. */
  isLearning: boolean;
  /** Absent until the classifier has seen the embedded images. Growing then goes by distance. */
  predictions?: Predictions;
}

/** The sets of clusters that grow as one. */
export function growingGroups({ state, isLearning }: Situation): Cluster[][] {
  if (isLearning) return labelGroups(state).map(({ clusters }) => clusters);
  return Array.from(state.clusters.values(), (cluster) => [cluster]);
}

export function groupOf(situation: Situation, cluster: Cluster): Cluster[] {
  return growingGroups(situation).find((clusters) => clusters.includes(cluster))!;
}

/** What the classifier's first page for these clusters promises, if it has a prediction for them. */
export function firstPageOffer({ state, predictions, pageSize }: Situation, clusters: Cluster[]): Offer | undefined {
  if (!predictions?.of(clusters)) return;
  const probabilities: number[] = [];
  for (const { probability } of predictions.candidates(state, clusters)) {
    probabilities.push(probability);
    if (probabilities.length === pageSize) break;
  }
  return bestOffer(probabilities, pageSize);
}
