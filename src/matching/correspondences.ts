import type { Neighbours } from '../math/neighbours.ts';
import { FRAME } from './features.ts';

/** Where every crop's features lie. Features are numbered through the collection, crop after crop. */
export interface Collection {
  /** Crop c has features `starts[c]` to `starts[c + 1]`. */
  starts: Uint32Array<ArrayBuffer>;
  /** The number of features. */
  size: number;
  /** The crop of the first feature in each stretch. Unlike a list of every feature's crop, this stays in cache. */
  landmarks: Uint32Array<ArrayBuffer>;
  frames: Float32Array;
  /** For each crop, a number for its photo. Crops of one photo are different animals. */
  photos: Uint32Array<ArrayBuffer>;
}

const STRETCH_BITS = 7;

export function cropOf({ starts, landmarks }: Collection, feature: number): number {
  let crop = landmarks[feature >>> STRETCH_BITS];
  while (starts[crop + 1] <= feature) crop++;
  return crop;
}

/** `Memory` holds the frames. */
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
    size: total,
    landmarks: new Uint32Array((total >>> STRETCH_BITS) + 1),
    frames: new Float32Array(new Memory(4 * FRAME * total)),
    photos: Uint32Array.from(photos),
  };
  frames.forEach((own, crop) => {
    collection.landmarks.fill(
      crop,
      Math.ceil(starts[crop] / 2 ** STRETCH_BITS),
      (starts[crop + 1] >>> STRETCH_BITS) + 1,
    );
    collection.frames.set(own, FRAME * starts[crop]);
  });
  return collection;
}

/**
 * `rank` is the paper's 1 / rank. `margin` is how much nearer a match is than the last neighbour, as in HotSpotter.
 * `count` weighs all alike.
 */
export type Weighting = 'rank' | 'margin' | 'count';

/** Which of the neighbours count, and for how much. */
export interface Selection {
  /** Neighbours of each feature, over the whole collection. Those in the query's own photo take no rank. */
  m: number;
  weighting: Weighting;
  /** How many crops RANSAC is tried on, those whose matches weigh most. The paper tries all. */
  shortlist?: number;
}

/** Where the matches with one crop lie. */
export interface Run {
  crop: number;
  start: number;
  end: number;
}

/** One query's matches, sorted by the other crop, then by query feature, then by rank. */
export interface Correspondences {
  runs: Run[];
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

/** Reused between calls, since fresh memory of this size is slow to get. */
let scratch = { crops: new Int32Array(0), weights: new Float32Array(0) };

/** For each neighbour, its crop and its weight. The crop is -1 if it is of the query's own photo, or past rank m. */
function weigh(collection: Collection, photo: number, neighbours: Neighbours, { m, weighting }: Selection) {
  const { k, rows, distances } = neighbours;
  if (scratch.crops.length < rows.length)
    scratch = { crops: new Int32Array(rows.length), weights: new Float32Array(rows.length) };
  const { crops, weights } = scratch;
  crops.fill(-1, 0, rows.length);
  for (let first = 0; first < rows.length; first += k) {
    let last = first;
    for (let at = first, rank = 0; at < first + k && rank < m && rows[at] >= 0; at++) {
      const crop = cropOf(collection, rows[at]);
      if (collection.photos[crop] === photo) continue;
      rank++;
      last = at;
      crops[at] = crop;
      weights[at] = weighting === 'rank' ? 1 / rank : 1;
    }
    if (weighting !== 'margin') continue;
    const farthest = Math.sqrt(distances[last]);
    for (let at = first; at <= last; at++) weights[at] = farthest - Math.sqrt(distances[at]);
  }
  return { crops: crops.subarray(0, rows.length), weights };
}

/** The crops that have any weight, or about `most` of them: those that have most. */
function heaviest(totals: Float32Array, most = Infinity): number[] {
  const weighty: number[] = [];
  for (let crop = 0; crop < totals.length; crop++) if (totals[crop] > 0) weighty.push(crop);
  if (weighty.length <= most) return weighty;
  const least = totals.toSorted().at(-most);
  return weighty.filter((crop) => totals[crop] >= least);
}

/** `asked` is the features that `neighbours` answers for. */
export function correspondencesOf(
  collection: Collection,
  asked: Uint32Array,
  neighbours: Neighbours,
  selection: Selection,
): Correspondences {
  const { photos, frames } = collection;
  const { crops, weights } = weigh(collection, photos[cropOf(collection, asked[0])], neighbours, selection);
  const totals = new Float32Array(photos.length);
  const counts = new Uint32Array(photos.length);
  for (let at = 0; at < crops.length; at++) {
    if (crops[at] < 0) continue;
    totals[crops[at]] += weights[at];
    counts[crops[at]]++;
  }

  // A counting sort of the shortlist's matches. `next` is where a crop's next one goes, or -1 if it is not listed.
  const shortlist = heaviest(totals, selection.shortlist);
  const next = new Int32Array(photos.length).fill(-1);
  const runs: Correspondences['runs'] = [];
  let total = 0;
  for (const crop of shortlist) {
    next[crop] = total;
    runs.push({ crop, start: total, end: total + counts[crop] });
    total += counts[crop];
  }
  const found = {
    runs,
    own: new Uint32Array(total),
    other: new Uint32Array(total),
    weights: new Float32Array(total),
    ownFrames: framesAt(frames, asked),
    otherFrames: frames,
  };
  for (let at = 0; at < crops.length; at++) {
    if (crops[at] < 0 || next[crops[at]] < 0) continue;
    const slot = next[crops[at]]++;
    found.own[slot] = at / neighbours.k;
    found.other[slot] = neighbours.rows[at];
    found.weights[slot] = weights[at];
  }
  return found;
}
