import type { DBSchema } from 'idb';
import type { Matrix } from '../math/matrix.ts';
import type { Entry } from '../sorting/decisions.ts';
import type { Reduction } from '../sorting/reduction.ts';

/** An image's identity on every machine: the first 64 bits of its file's SHA-256. */
export type Keys = BigUint64Array<ArrayBuffer>;

export interface Settings {
  kind: 'sort';
  name: string;
  created: number;
  /** Stamps this machine's entries in the log. */
  device: string;
  seed: number;
  dimensions: number;
  /** The recipe that the person chose, if they overrode the recognised one. */
  chosenRecipe?: 'specimen' | 'photo' | 'paper';
  /** What a sample of the images looked like when there were `among` of them. */
  recognised?: { recipe: 'specimen' | 'photo'; background: readonly [number, number, number]; among: number };
}

/** Kept beside the log so that the home screen need not fold it. */
export interface Tally {
  sorted: number;
  at: number;
}

/** One entry an image. Image i is bytes [ends[2i - 1], ends[2i]) of the pack; its thumbnail, if any, follows it. */
export interface PackIndex {
  keys: Keys;
  widths: Uint32Array;
  heights: Uint32Array;
  ends: Uint32Array;
}

/** Where a file came from: the dropped zip or folder, and its path inside that. */
export interface Origin {
  source: string;
  path: string;
}

/** Another path to an image that is stored once. */
export interface Copy extends Origin {
  key: bigint;
}

export interface Skipped extends Origin {
  reason: string;
}

/** An import that has not finished. One that kept its zip resumes by itself. */
export interface PendingImport {
  id: string;
  source: string;
  done: number;
  total: number;
  /** Goes before the paths inside a zip that was dropped along with other things. */
  prefix: string;
}

/** Which features, and which batch of them. */
export type ChunkKey = [featureKey: string, chunk: number];

interface Guarded extends DBSchema {
  writer: { key: 'token'; value: string };
}

export interface DecisionsSchema extends Guarded {
  settings: { key: 'project'; value: Settings };
  tally: { key: 'project'; value: Tally };
  log: { key: [time: number, device: string]; value: Entry<Keys> };
}

export interface ImagesSchema extends Guarded {
  packs: { key: number; value: Blob };
  index: { key: number; value: PackIndex };
  origins: { key: number; value: Origin[] };
  copies: { key: [key: string, path: string]; value: Copy };
  skipped: { key: [source: string, path: string]; value: Skipped };
  imports: { key: string; value: PendingImport };
  archives: { key: string; value: Blob };

  // The rest is derived, and can be computed again.
  embedded: { key: ChunkKey; value: Keys };
  features: { key: ChunkKey; value: Matrix };
  reduced: { key: ChunkKey; value: Matrix };
  reductions: { key: string; value: { reduction: Reduction; among: number; dimensions: number } };
  /** A round's candidate clusters, as positions in import order. */
  candidates: { key: string; value: Uint32Array<ArrayBuffer>[] };
  rankings: { key: string; value: Uint32Array<ArrayBuffer> };
}
