import type { Bookmark } from './decisions.ts';

export interface Cluster {
  readonly id: string;
  /** Counts from 1 in order of approval. It is what people and exports see. */
  readonly number: number;
  name: string;
  flagged: boolean;
  size: number;
  /** Images that growing must never offer it again. */
  readonly rejected: Set<number>;
  /** Images on the pages that were refused for it. Some of them may belong, so they can be offered again. */
  readonly doubted: Set<number>;
  /** Clusters that it is not a duplicate of. */
  readonly apart: Set<string>;
  /** How many images were embedded when growing last ended; 0 if it never has. */
  grownAmong: number;
  growingClicks: number;
  /** Pages refused in this round since it last gained an image. */
  refusals: number;
  /** The round in which the person last moved on from it. */
  restingIn?: number;
  bookmark?: Bookmark;
  /** The labels that it had before it was renamed, and those of clusters that were merged into it. */
  readonly formerLabels: Set<string>;
  mergedInto?: Cluster;
}

/** A holder is never seen as a cluster, so it has this in place of a number. */
export const HOLDER = -1;

export function newCluster(id: string, number: number): Cluster {
  return {
    id,
    number,
    name: '',
    flagged: false,
    size: 0,
    rejected: new Set(),
    doubted: new Set(),
    apart: new Set(),
    growingClicks: 0,
    refusals: 0,
    grownAmong: 0,
    formerLabels: new Set(),
  };
}
