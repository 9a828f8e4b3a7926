import type { Cluster } from './cluster.ts';

/** A round of candidates. */
export interface Round {
  id: string;
  size: number;
  sortedBefore: number;
  byClusterer: boolean;
  /** Whether each decided candidate was approved, the clicks that took, and the clusters that it made. */
  verdicts: boolean[];
  clicks: number;
  clusters: Cluster[];
}
