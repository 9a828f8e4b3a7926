import type { LearnedDescriptor } from '../../../matching/learning/descriptor.ts';
import { findsAnimals, learns, METHODS, REVISION, type MatchOptions } from '../../../matching/methods.ts';
import type { Preset } from '../../../matching/presets.ts';
import type { MatchSettings, StoredSearch } from '../../../storage/schema.ts';

// A run is one way of matching. It makes several passes over the collection, each of which searches with every crop.
// These names are stored keys: a project loses its searches if one of them changes.

export function runKey(options: MatchOptions): string {
  const { preset, method, m, trials, tolerance, recall } = options;
  const key = [REVISION, preset, method, m, trials, tolerance, recall].join();
  return findsAnimals(options) ? `${key},mask` : key;
}

/** One for each layer of the method's features. */
export const layerPasses = (options: MatchOptions): string[] =>
  METHODS[options.method].extractor.layers.map((layer) => `${runKey(options)} ${layer}`);

export const edgePass = (options: MatchOptions): string => `${runKey(options)} edges`;

export const learnedPass = (options: MatchOptions, { hash }: LearnedDescriptor): string =>
  `${runKey(options)} learned ${hash}`;

/** No search, but what was probable before the boxes or the descriptor last changed. */
export const earlierPass = (options: MatchOptions, descriptor?: LearnedDescriptor): string =>
  `${descriptor ? learnedPass(options, descriptor) : runKey(options)} earlier`;

/** The descriptor that a run with these options goes by, unless that is RootSIFT. */
export function descriptorFor({ descriptor }: MatchSettings, options: MatchOptions): LearnedDescriptor | undefined {
  return learns(options) && descriptor?.preset === options.preset ? descriptor : undefined;
}

export const burstPass = (preset: Preset): string => `${REVISION},${preset} bursts`;

/** Ends the signature of a crop's mirror image, which the search for copies looks through too. */
export const MIRRORED = ' mirrored';

/** A search made when the collection was under half its size now says too little about rank. */
export const needsSearch = (search: StoredSearch | undefined, crops: number): boolean =>
  !search || 2 * search.size < crops;
