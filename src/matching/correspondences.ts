import type { Neighbours } from '../math/neighbours.ts';
import { FRAME } from './features.ts';

/** Where every crop's features lie. Features are numbered through the collection, crop after crop. */
export interface Collection {
  /** Crop c has features `starts[c]` to `starts[c + 1]`. */
  starts: Uint32Array<ArrayBuffer>;
  /** For each feature, its crop. */
  owners: Uint32Array;
  frames: Float32Array;
  /** For each crop, a number for its photo. Crops of one photo are different animals. */
  photos: Uint32Array<ArrayBuffer>;
}

/** `Memory` holds the large arrays. */
export function collect(
  frames: readonly Float32Array[],
  photos: readonly number[],
  Memory: new (bytes: number) => ArrayBufferLike = ArrayBuffer,
): Collection {
  const starts = new Uint32Array(frames.length + 1);
  for (const [crop, { length }] of frames.entries()) starts[crop + 1] = starts[crop] + length / FRAME;
  const total = starts[frames.length];
  const collection = {
    starts,
    owners: new Uint32Array(new Memory(4 * total)),
    frames: new Float32Array(new Memory(4 * FRAME * total)),
    photos: Uint32Array.from(photos),
  };
  frames.forEach((own, crop) => {
    collection.owners.fill(crop, starts[crop], starts[crop + 1]);
    collection.frames.set(own, FRAME * starts[crop]);
  });
  return collection;
}

/**
 * `rank` is the paper's 1 / rank. `margin` is how much nearer a match is than the last neighbour, as in HotSpotter.
 * `count` weighs all alike.
 */
export type Weighting = 'rank' | 'margin' | 'count';

/** One query's matches, sorted by the other crop, then by query feature, then by rank. */
export interface Correspondences {
  /** Those with crop c are `starts[c]` to `starts[c + 1]`. */
  starts: Uint32Array;
  /** Places in `ownFrames`. */
  own: Uint32Array;
  /** Places in `otherFrames`. */
  other: Uint32Array;
  weights: Float32Array;
  /** Those of the features that were asked about, in their order. */
  ownFrames: Float32Array;
  /** Those of the whole collection. */
  otherFrames: Float32Array;
}

function framesAt(frames: Float32Array, features: Uint32Array): Float32Array {
  const taken = new Float32Array(FRAME * features.length);
  for (let at = 0; at < taken.length; at++) taken[at] = frames[FRAME * features[Math.floor(at / FRAME)] + (at % FRAME)];
  return taken;
}

/** Ranks are counted without the query's own photo, up to m. `asked` is the features that `neighbours` answers for. */
export function correspondencesOf(
  { owners, photos, frames }: Collection,
  asked: Uint32Array,
  { k, rows, distances }: Neighbours,
  m: number,
  weighting: Weighting,
): Correspondences {
  const photo = photos[owners[asked[0]]];
  const crops = new Int32Array(rows.length).fill(-1);
  // A counting sort. Counts go two places on, so that filling the slots leaves each crop's start at its own index.
  const starts = new Uint32Array(photos.length + 2);
  const last = new Float32Array(asked.length);
  for (let i = 0; i < asked.length; i++) {
    for (let at = i * k, rank = 0; at < (i + 1) * k && rank < m && rows[at] >= 0; at++) {
      const crop = owners[rows[at]];
      if (photos[crop] === photo) continue;
      crops[at] = crop;
      starts[crop + 2]++;
      last[i] = distances[at];
      rank++;
    }
  }
  for (let crop = 2; crop < starts.length; crop++) starts[crop] += starts[crop - 1];

  const total = starts[photos.length + 1];
  const found = {
    starts,
    own: new Uint32Array(total),
    other: new Uint32Array(total),
    weights: new Float32Array(total),
    ownFrames: framesAt(frames, asked),
    otherFrames: frames,
  };
  for (let i = 0; i < asked.length; i++) {
    const farthest = Math.sqrt(last[i]);
    for (let at = i * k, rank = 0; at < (i + 1) * k; at++) {
      if (crops[at] < 0) continue;
      const slot = starts[crops[at] + 1]++;
      rank++;
      found.own[slot] = i;
      found.other[slot] = rows[at];
      if (weighting === 'rank') found.weights[slot] = 1 / rank;
      else if (weighting === 'margin') found.weights[slot] = farthest - Math.sqrt(distances[at]);
      else found.weights[slot] = 1;
    }
  }
  return found;
}

/** The crops that have any match, or about `most` of them: those whose matches weigh most. */
export function heaviestCrops({ starts, weights }: Correspondences, most = Infinity): number[] {
  const totals = new Float32Array(starts.length - 2);
  for (let crop = 0; crop < totals.length; crop++)
    for (let at = starts[crop]; at < starts[crop + 1]; at++) totals[crop] += weights[at];
  const least = totals.toSorted().at(-most) ?? 0;
  return [...totals.keys()].filter((crop) => totals[crop] > 0 && totals[crop] >= least);
}
