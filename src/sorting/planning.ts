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
export const SURE = 0.95;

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

/** Expected images for each click of validating, where an approved core stands for a `region` of that many. */
export function validatingRate({ verdicts }: Round, region: number): number {
  const recent = verdicts.slice(-RECENT);
  return (region * (recent.filter(Boolean).length + 1)) / (recent.length + 2);
}

/** Each round finds less than the one before. */
const THINNING = 0.6;

/** The same for clustering again, from what the labels that the last round found have given so far. */
export function clusteringRate(round: Round, labels: Cluster[][]): number {
  const made = new Set(round.clusters);
  const found = labels.filter((kin) => kin.every((cluster) => made.has(cluster))).flat();
  const images = found.reduce((sum, { size }) => sum + size, 0);
  return (THINNING * images) / found.reduce((sum, cluster) => sum + cluster.growingClicks, round.clicks);
}
