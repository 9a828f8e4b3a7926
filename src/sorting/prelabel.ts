import { quantile } from 'd3-array';
import type { NearestPoints } from '../math/compute.ts';

export const VOTERS = 60;
/** The farthest voter weighs this much less than the nearest. */
const FALL = 0.7;
/** How near a region must come to the lead of a region that one label has to itself. */
const DOMINANCE = 0.68;

export interface Suggestion {
  point: number;
  label: number;
  lead: number;
}

/**
 * Labels for unlabelled points (-1) whose neighbourhood one label clearly dominates, surest first. Unlabelled neighbours
 * vote for nothing, so a region with no examples, or one shared with an unknown kind, gets no suggestion. Only a share
 * of a kind is ever labelled, and that share is read off the labelled points that lie deepest among their own.
 */
export function suggestLabels({ k, rows }: NearestPoints, labels: Int32Array): Suggestion[] {
  const ownVotes: number[] = [];
  const suggestions: Suggestion[] = [];
  labels.forEach((own, point) => {
    const votes = new Map<number, number>();
    rows.subarray(point * k, (point + 1) * k).forEach((other, rank) => {
      if (other !== point && labels[other] >= 0)
        votes.set(labels[other], (votes.get(labels[other]) ?? 0) + 1 - (FALL * rank) / k);
    });
    if (own >= 0) ownVotes.push(votes.get(own) ?? 0);
    else if (votes.size > 0) {
      const [[label, first], [, second] = [0, 0]] = [...votes].sort((a, b) => b[1] - a[1]);
      suggestions.push({ point, label, lead: first - second });
    }
  });
  // One or two voters are chance, however few the examples.
  const needed = Math.max(2, DOMINANCE * (quantile(ownVotes, 0.9) ?? Infinity));
  return suggestions.filter(({ lead }) => lead >= needed).sort((a, b) => b.lead - a.lead);
}
