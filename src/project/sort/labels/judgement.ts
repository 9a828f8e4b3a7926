import type { Change } from '../../../sorting/decisions.ts';
import { checkedName } from '../../core/names.ts';

/** What a person did with a grid of images before deciding. */
export interface Judgement {
  /** The images they singled out. */
  selected: number[];
  /** The images that were really on screen. */
  seen: number[];
  /** The clicks and keys it took, the deciding one included. */
  clicks: number;
  /** The cluster whose members the grid shows, if it is about one. */
  about?: string;
  /** Images that they marked as not belonging with the selected ones. */
  excluded?: number[];
}

/** The changes that give a cluster some images, refuse it others, and record which were on screen. */
export function verdict(cluster: string, kept: Uint32Array, removed: Uint32Array, seen: number[]): Change[] {
  const changes = [
    { kind: 'accept', cluster, images: kept },
    { kind: 'show', cluster, images: Uint32Array.from(seen) },
    { kind: 'reject', cluster, images: removed },
  ] as const;
  return changes.filter(({ images }) => images.length > 0);
}

export const naming = (cluster: string, typed: string): Change => ({
  kind: 'rename',
  cluster,
  name: checkedName(typed),
});
