import { sum } from 'd3-array';
import type { Cluster, Round } from '../state.ts';
import { POLICY } from './policy.ts';

// Growing, validating and clustering again are compared by their yield: the images expected to be sorted for each click.

/** How many candidates a pass of growing should cover, and what its first page promises. */
export interface Offer {
  length: number;
  /** The share of the page that is expected to belong. */
  purity: number;
  imagesPerClick: number;
}

/**
 * From the probabilities of a label's candidates, likeliest first. A page costs one click, and one more for each image
 * that does not belong, so the page ends where its yield is greatest. If nearly certain candidates fill several pages,
 * the pass covers all of those.
 */
export function bestOffer(probabilities: Iterable<number>, pageSize: number): Offer {
  let best: Offer = { length: 0, purity: 0, imagesPerClick: 0 };
  let length = 0;
  let belonging = 0;
  for (const probability of probabilities) {
    if (length >= pageSize && probability < POLICY.leapProbability) break;
    length++;
    if (length > pageSize) continue;
    belonging += probability;
    const imagesPerClick = belonging / (1 + length - belonging);
    if (imagesPerClick > best.imagesPerClick || length <= POLICY.shortestPage)
      best = { length, purity: belonging / length, imagesPerClick };
  }
  const wholePages = Math.floor(length / pageSize);
  return wholePages >= 2 ? { ...best, length: wholePages * pageSize } : best;
}

/** The yield of validating the next candidate. If approved, it opens up a region of `regionSize` images. */
export function validatingYield({ verdicts }: Round, regionSize: number): number {
  const recent = verdicts.slice(-POLICY.recentVerdicts);
  const approvals = recent.filter(Boolean).length;
  // Laplace's rule of succession gives the probability of one more approval.
  return (regionSize * (approvals + 1)) / (recent.length + 2);
}

/** The yield of another round of clustering, going by the labels that the last round discovered. */
export function clusteringYield(round: Round, labels: Cluster[][]): number {
  const approved = new Set(round.clusters);
  const discovered = labels.filter((clusters) => clusters.every((cluster) => approved.has(cluster))).flat();
  const images = sum(discovered, ({ size }) => size);
  const clicks = round.clicks + sum(discovered, ({ growingClicks }) => growingClicks);
  return (POLICY.roundDecay * images) / clicks;
}
