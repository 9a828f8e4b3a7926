import { quantile } from 'd3-array';
import type { NearestPoints } from '../math/compute.ts';

export const VOTERS = 60;
/** A vote's weight falls linearly with the neighbour's rank, from 1 by this much in all. */
const VOTE_DECAY = 0.7;
/** The lead that a suggestion needs, as a share of the votes that a label gets where it has no rival. */
const DOMINANCE = 0.68;
/** A lead of one or two votes can be an accident, however few the examples are. */
const LEAST_LEAD = 2;

export interface Suggestion {
  point: number;
  label: number;
  /** The label's votes less those of the runner-up. */
  lead: number;
}

/** The weighted votes of a point's labelled neighbours, by label. */
function votesAround(point: number, { k, rows }: NearestPoints, labels: Int32Array): Map<number, number> {
  const votes = new Map<number, number>();
  rows.subarray(point * k, (point + 1) * k).forEach((neighbour, rank) => {
    const label = labels[neighbour];
    if (neighbour !== point && label >= 0) votes.set(label, (votes.get(label) ?? 0) + 1 - (VOTE_DECAY * rank) / k);
  });
  return votes;
}

/**
 * Suggests labels for unlabelled points (-1) by a weighted vote of their nearest neighbours, largest lead first.
 * Unlabelled neighbours do not vote, so a region with no examples, or one shared with an unknown class, gets none.
 */
export function suggestLabels(graph: NearestPoints, labels: Int32Array): Suggestion[] {
  const ownVotes: number[] = [];
  const suggestions: Suggestion[] = [];
  labels.forEach((own, point) => {
    const votes = votesAround(point, graph, labels);
    if (own >= 0) {
      ownVotes.push(votes.get(own) ?? 0);
    } else if (votes.size > 0) {
      const ranked = [...votes].sort(([, a], [, b]) => b - a);
      const [label, winnerVotes] = ranked[0];
      const runnerUpVotes = ranked.at(1)?.[1] ?? 0;
      suggestions.push({ point, label, lead: winnerVotes - runnerUpVotes });
    }
  });
  // How many votes are possible depends on how much has been labelled. The labelled points that get the most votes for
  // their own label show what a label gets where it has no rival.
  const unrivalledVotes = quantile(ownVotes, 0.9) ?? Infinity;
  const needed = Math.max(LEAST_LEAD, DOMINANCE * unrivalledVotes);
  return suggestions.filter(({ lead }) => lead >= needed).sort((a, b) => b.lead - a.lead);
}
