import { greatest, sum } from 'd3-array';
import { groupIndices, labelGroups, offerableTo, type LabelGroup } from '../label-groups.ts';
import type { Feedback } from '../learning/learner.ts';
import type { Shortlist } from '../learning/shortlists.ts';
import { standingReader, titleIn } from '../record/standing.ts';
import type { Cluster, SortState } from '../state.ts';
import { Calibration } from './calibration.ts';
import { POLICY } from './policy.ts';

/** Past this many candidates, it pays to join a label's refusals into one set. */
const LONG_LIST = 2000;

/** What one training predicts for a label. */
export interface Prediction extends Shortlist {
  /** The label's rejected images, and those on its refused pages, that the training knew of. */
  rejected: Set<number>;
  doubted: Set<number>;
}

export interface Candidate {
  image: number;
  probability: number;
}

/** The decisions so far, as the classifier learns from them. */
export interface TrainingInput {
  feedback: Feedback;
  /** For each label, whether it has enough members for its prediction to be used. */
  isLearnable: boolean[];
}

function borderlineOf({ borderline }: SortState): Uint32Array {
  const all = new Uint32Array(sum(borderline, ({ images }) => images.length));
  let end = 0;
  for (const { images } of borderline) {
    all.set(images, end);
    end += images.length;
  }
  return all;
}

function predictedIn(state: SortState, groups: LabelGroup[]): Feedback['predicted'] {
  if (state.predicted.groups.length === 0) return;
  const indices = new Map(groups.map(({ label }, index) => [label, index]));
  const standingOf = standingReader(state);
  const labels = new Int32Array(state.owners.length).fill(-1);
  const scores = new Float32Array(labels.length);
  for (let image = 0; image < labels.length; image++) {
    const standing = standingOf(image);
    if (!standing.prediction) continue;
    labels[image] = indices.get(titleIn(state, standing)!) ?? -1;
    scores[image] = standing.prediction.score;
  }
  return { labels, scores };
}

export function trainingInputOf(state: SortState): TrainingInput {
  const groups = labelGroups(state);
  const union = (clusters: Cluster[], list: 'rejected' | 'doubted') =>
    Uint32Array.from(new Set(clusters.flatMap((cluster) => [...cluster[list]])));
  return {
    feedback: {
      labels: groups.map(({ clusters }) => clusters.map(({ id }) => id)),
      members: groupIndices(state, groups),
      rejected: groups.map(({ clusters }) => union(clusters, 'rejected')),
      doubted: groups.map(({ clusters }) => union(clusters, 'doubted')),
      borderline: borderlineOf(state),
      predicted: predictedIn(state, groups),
    },
    isLearnable: groups.map(({ clusters }) => sum(clusters, ({ size }) => size) >= POLICY.fewestMembers),
  };
}

function leadingProbability({ probabilities }: Prediction): number {
  return probabilities[Math.min(POLICY.leadingRank, probabilities.length - 1)] ?? 0.5;
}

/** The latest training's predictions, calibrated by the pages judged so far. A label is given as its clusters. */
export class Predictions {
  /** Changes whenever they do. */
  version = 0;
  private readonly calibration = new Calibration();
  private byCluster = new Map<string, Prediction>();

  /** Takes a training's shortlists, one for each label of its input. */
  update({ feedback, isLearnable }: TrainingInput, shortlists: Shortlist[]): void {
    this.version++;
    this.byCluster = new Map();
    for (const [label, ids] of feedback.labels.entries()) {
      if (!isLearnable[label]) continue;
      const rejected = new Set(feedback.rejected[label]);
      const doubted = new Set(feedback.doubted[label]);
      for (const id of ids) this.byCluster.set(id, { ...shortlists[label], rejected, doubted });
    }
    this.calibration.afterTraining();
  }

  of(clusters: Cluster[]): Prediction | undefined {
    return clusters.map(({ id }) => this.byCluster.get(id)).find(Boolean);
  }

  /** Likeliest first, without the images that the label has rejected, or has refused since the training. */
  *candidates(state: SortState, clusters: Cluster[]): Generator<Candidate> {
    const prediction = this.of(clusters);
    if (!prediction) return;
    const calibrate = this.calibration.of(clusters[0].id, leadingProbability(prediction));
    const isOfferable = offerableTo(state, clusters);
    let refused = clusters.map(({ doubted }) => doubted);
    const isNewlyRefused = (image: number) => refused.some((set) => set.has(image)) && !prediction.doubted.has(image);
    const { images, probabilities } = prediction;
    for (let rank = 0; rank < images.length; rank++) {
      if (rank === LONG_LIST) refused = [new Set(refused.flatMap((set) => [...set]))];
      const image = images[rank];
      if (isOfferable(image) && !isNewlyRefused(image)) yield { image, probability: calibrate(probabilities[rank]) };
    }
  }

  /** Tells the calibration how pure a page was, against what was expected. */
  observe(clusters: Cluster[], expected: number, found: number): void {
    this.version++;
    const prediction = this.of(clusters);
    if (prediction) this.calibration.observe(clusters[0].id, leadingProbability(prediction), found - expected);
  }

  /** The label that these unsorted images probably have, as its largest cluster. */
  likelyLabel(state: SortState, images: Uint32Array): Cluster | undefined {
    const isAsked = new Uint8Array(state.owners.length);
    for (const image of images) isAsked[image] = 1;
    const guesses = labelGroups(state).flatMap(({ clusters }) => {
      const [largest] = clusters;
      const prediction = this.of(clusters);
      if (!prediction || !state.branches.labelOf(largest)) return [];
      const calibrate = this.calibration.of(largest.id, leadingProbability(prediction));
      let total = 0;
      for (let rank = 0; rank < prediction.images.length; rank++) {
        if (isAsked[prediction.images[rank]]) total += calibrate(prediction.probabilities[rank]);
      }
      return total >= POLICY.leastProbabilityToSuggest * images.length ? { largest, total } : [];
    });
    return greatest(guesses, ({ total }) => total)?.largest;
  }
}
