import type { Cluster, Round } from './state.ts';

/** What a pass of growing should cover, and what it promises. */
export interface Offer {
  length: number;
  /** The expected share of the first page that belongs. */
  purity: number;
  /** Expected images for each click. */
  rate: number;
}

/** Fewer are judged no faster than singly. */
const SHORTEST_PAGE = 10;
/** A pass leaps over images only while each is at least this likely. */
const SURE = 0.9;

/**
 * From the falling chances of a label's candidates. A page costs a click, and one more for each image that does not
 * belong, so it ends where the next image would lower its yield for each click.
 */
export function bestOffer(chances: Iterable<number>, pageSize: number): Offer {
  let best = { length: 0, purity: 0, rate: 0 };
  let [length, right] = [0, 0];
  for (const chance of chances) {
    if (length >= pageSize) {
      if (chance < SURE) break;
      length++;
      continue;
    }
    right += chance;
    const rate = right / (1 + ++length - right);
    if (rate > best.rate || length <= SHORTEST_PAGE) best = { length, purity: right / length, rate };
  }
  return length >= 2 * pageSize ? { ...best, length: length - (length % pageSize) } : best;
}

/** How many of the latest verdicts tell what the next candidate will be like. */
const RECENT = 20;

/** The clusters of the labels that a round was the first to find. `labels` has the clusters of each. */
function foundBy({ clusters }: Round, labels: Cluster[][]): Cluster[][] {
  const made = new Set(clusters);
  return labels.filter((kin) => kin.every((cluster) => made.has(cluster)));
}

/** Expected images for each click of validating. A core with a new label stands for the whole region around it. */
export function validatingRate(round: Round, labels: Cluster[][], region: number): number {
  const recent = round.verdicts.slice(-RECENT);
  const approved = (recent.filter(Boolean).length + 1) / (recent.length + 2);
  return (approved * region * (foundBy(round, labels).length + 1)) / (round.clusters.length + 1);
}

/** Each round finds much less than the one before. */
const THINNING = 0.35;

/** The same for clustering again, from what the labels that the last round found have given so far. */
export function clusteringRate(round: Round, labels: Cluster[][]): number {
  const clusters = foundBy(round, labels).flat();
  const images = clusters.reduce((sum, { size }) => sum + size, 0);
  return (THINNING * images) / clusters.reduce((sum, cluster) => sum + cluster.growingClicks, round.clicks);
}
