import type { Cluster, SortState } from '../state.ts';
import type { PredictedGroup } from './predicted-labels.ts';

/** A classifier's best label for an unsorted image, even if the image is unfamiliar. */
export interface Prediction extends Omit<PredictedGroup, 'bearer'> {
  bearer: Cluster;
  score: number;
}

/**
 * How an image stands in the record.
 * - `validated` and `unseen` images are in a cluster.
 * - `predicted` ones have their label only from a classifier.
 * - `unfamiliar` ones are like nothing that the classifier knows. Like the `unsorted`, they have no label.
 */
export interface Standing {
  status: 'validated' | 'unseen' | 'predicted' | 'unfamiliar' | 'unsorted';
  /** Empty if it has none, or if its cluster has no name. */
  label: string;
  /** What has its label: its cluster, or for a predicted image perhaps a holder. */
  bearer?: Cluster;
  /** Only for a sorted image. */
  cluster?: Cluster;
  /** Only for a predicted image. */
  prediction?: Prediction;
}

const UNSORTED: Standing = { status: 'unsorted', label: '' };
const UNFAMILIAR: Standing = { status: 'unfamiliar', label: '' };

/** Whether the person took the image out of that label, or said in the audit that no label fits it. */
export function isRuledOut({ everRejected, labels, checks }: SortState, bearer: Cluster, image: number): boolean {
  const isRejected = everRejected.has(image) && labels.namesakesOf(bearer).some(({ rejected }) => rejected.has(image));
  const answer = checks.answers.get(image);
  return isRejected || (!!answer && !answer.truth);
}

/** Gives each image's prediction, unless a person has overruled it. It is good until the next decision. */
export function predictionReader(state: SortState): (image: number) => Prediction | undefined {
  const { predicted } = state;
  const bearers = predicted.groups.map(({ bearer }) => state.bearerFor(bearer));
  return (image) => {
    const group = predicted.groupOf(image);
    const bearer = group < 0 ? undefined : bearers[group];
    if (!bearer || state.clusterOf(image) || isRuledOut(state, bearer, image)) return;
    const { isFamiliar, source, at } = predicted.groups[group];
    return { bearer, score: predicted.scoreOf(image), isFamiliar, source, at };
  };
}

/** The one way to read an image's label for a screen or an export. It is good until the next decision. */
export function standingReader(state: SortState): (image: number) => Standing {
  const predictionOf = predictionReader(state);
  return (image) => {
    const cluster = state.clusterOf(image);
    if (cluster) {
      const status = state.seen[image] ? 'validated' : 'unseen';
      return { status, label: state.labels.of(cluster), bearer: cluster, cluster };
    }
    const prediction = predictionOf(image);
    if (!prediction) return UNSORTED;
    if (!prediction.isFamiliar) return UNFAMILIAR;
    return { status: 'predicted', label: state.labels.of(prediction.bearer), bearer: prediction.bearer, prediction };
  };
}

/** Its label, or failing that its cluster's number. */
export const titleIn = (state: SortState, { label, bearer }: Standing): string | undefined =>
  label || (bearer && state.titleOf(bearer));
