import { range } from 'd3-array';
import { crc32 } from 'hash-wasm';
import { simd } from '../../../compute/cpu/simd.ts';
import { collect, type Collection } from '../../../matching/correspondences.ts';
import type { SearchResult } from '../../../matching/examiner.ts';
import type { Features } from '../../../matching/features.ts';
import { READS_AT_ONCE, type Gallery } from '../../../matching/gallery.ts';
import { FEWEST_FEATURES, type Searcher, type Tools } from '../../../matching/searchers.ts';
import { seededRandom } from '../../../math/random.ts';
import type { Run, StoredSearch } from '../../../storage/schema.ts';
import type { Job } from '../../core/jobs.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';
import { needsSearch } from './passes.ts';

export type SearchingParts = Match<'machine' | 'searches' | 'settings'>;

const BATCHES_AT_ONCE = 2;
const USUAL_BATCH = 8;
/** An index has cells by the root of its size. With this many features for each root, a cell serves several at a reading. */
const FEATURES_PER_ROOT = 6;
/** A small collection gets smaller batches, so that its progress still shows. */
const FEWEST_BATCHES = 16;
const NOTHING_FOUND: SearchResult = { matches: [], tried: 0, passed: 0 };

export interface Pass {
  name: string;
  /** What the screen says meanwhile. */
  description: string;
  crops: Crop[];
  /** Searched among, but not with. */
  distractors?: Crop[];
  features(crop: Crop): Promise<Features>;
  openSearcher(tools: Tools, gallery: Gallery): Promise<Searcher>;
  /** Only matches that score more than this are stored. */
  threshold: number;
}

export type PassCost = Pick<Run, 'tried' | 'passed' | 'recall'>;

export async function galleryOf(pass: Pick<Pass, 'features'>, crops: Crop[], job: Job): Promise<Gallery> {
  const frames: Float32Array[] = [];
  let columns = 0;
  job.describe('Reading the marks');
  await job.each([...crops.keys()], READS_AT_ONCE, async (crop) => {
    const features = await pass.features(crops[crop]);
    frames[crop] = features.frames;
    columns = features.descriptors.columns;
  });
  const photos = crops.map(({ image }) => image);
  // Where the page may share memory, the examiners need no copies.
  const collection = collect(frames, photos, globalThis.SharedArrayBuffer);
  // The collection has a copy, and the closure below would keep these in memory for the whole search.
  frames.length = 0;
  job.describe('Building the index');
  return {
    collection,
    columns,
    features: (crop) => pass.features(crops[crop]),
    onIndexed(share) {
      job.report(Math.round(share * crops.length), crops.length);
      return job.checkpoint();
    },
  };
}

async function searcherFor(
  { machine, settings }: Match<'machine' | 'settings'>,
  pass: Pass,
  gallery: Gallery,
): Promise<Searcher | undefined> {
  const compute = await machine.compute();
  const { size, photos } = gallery.collection;
  if (size < FEWEST_FEATURES || photos.length < 2) return;
  const random = seededRandom(settings.current.seed);
  const { examiners, edgeSearchers } = machine;
  return pass.openSearcher({ compute, simd, random, examiners, edgeSearchers }, gallery);
}

function inBatches(crops: number[], { size: features, photos }: Collection): number[][] {
  const worthwhile = Math.round((FEATURES_PER_ROOT * photos.length) / Math.sqrt(Math.max(1, features)));
  const size = Math.min(Math.max(USUAL_BATCH, worthwhile), Math.ceil(crops.length / FEWEST_BATCHES));
  return range(0, crops.length, size).map((first) => crops.slice(first, first + size));
}

/** Searches with each crop that needs it, and stores each result as it comes. Resolves to nothing if no crop did. */
export async function runPass(parts: SearchingParts, pass: Pass, job: Job): Promise<PassCost | undefined> {
  const crops = [...pass.crops, ...(pass.distractors ?? [])];
  const stored = await parts.searches.of(pass.name);
  const due = [...pass.crops.keys()].filter((crop) => needsSearch(stored.get(crops[crop].signature), crops.length));
  if (due.length === 0) return;

  const among = await crc32(crops.map(({ signature }) => signature).join());
  const gallery = await galleryOf(pass, crops, job);
  const { starts } = gallery.collection;
  const searcher = await searcherFor(parts, pass, gallery);
  const cost: PassCost = { tried: 0, passed: 0, recall: searcher?.recall };

  function toStored({ matches }: SearchResult): StoredSearch {
    const kept = matches.filter(({ score }) => score > pass.threshold);
    const others = kept.map((match) => crops[match.crop].signature);
    return { among, size: crops.length, others, scores: Float32Array.from(kept, ({ score }) => score) };
  }

  async function searchBatch(batch: number[]): Promise<void> {
    const withFeatures = batch.filter((crop) => starts[crop] < starts[crop + 1]);
    const results = (await searcher?.search(withFeatures)) ?? [];
    for (const { tried, passed } of results) {
      cost.tried += tried;
      cost.passed += passed;
    }
    const searches = batch.map((crop): [string, StoredSearch] => {
      const result = results[withFeatures.indexOf(crop)] ?? NOTHING_FOUND;
      return [crops[crop].signature, toStored(result)];
    });
    await parts.searches.add(pass.name, searches);
    if (job.status.state === 'paused') parts.searches.settle();
  }

  try {
    job.describe(pass.description);
    await job.each(inBatches(due, gallery.collection), BATCHES_AT_ONCE, searchBatch, ({ length }) => length);
    return cost;
  } finally {
    searcher?.release();
    parts.searches.settle();
  }
}
