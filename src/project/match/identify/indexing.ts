import { uniqBy } from 'es-toolkit';
import { simd } from '../../../compute/cpu/simd.ts';
import { learnedExtractor, ROUND_SIFT } from '../../../matching/extractors.ts';
import type { Features } from '../../../matching/features.ts';
import { QueryIndex } from '../../../matching/identify/query-index.ts';
import { positionWeightsOf } from '../../../matching/presets.ts';
import { seededRandom } from '../../../math/random.ts';
import type { Job } from '../../core/jobs.ts';
import type { Crop } from '../crops/crop.ts';
import type { FindingParts } from '../crops/finding.ts';
import type { Match } from '../parts.ts';
import { extractMissing, openModelOf, storedOrExtracted, type ExtractingParts } from '../search/extracting.ts';
import { MOST_CROPS, waitForCrops, waitForJobs } from '../search/matching.ts';
import { descriptorFor } from '../search/passes.ts';
import { galleryOf } from '../search/searching.ts';
import type { OpenIndex } from './desk.ts';

export type IndexingParts = ExtractingParts & FindingParts & Match<'desk'>;

export function featuresOf(
  parts: ExtractingParts,
  { preset, extractor, model }: OpenIndex,
  crop: Crop,
): Promise<Features> {
  return storedOrExtracted(parts, preset, extractor, crop, model);
}

/** Identifying is the default method's search, whichever method ranks the pairs. */
function searchOf({ settings }: IndexingParts) {
  const { options } = settings.current;
  const descriptor = descriptorFor(settings.current, { ...options, method: 'default' });
  return {
    preset: options.preset,
    extractor: descriptor ? learnedExtractor(descriptor) : ROUND_SIFT,
    positionWeights: positionWeightsOf(options.preset, descriptor?.isUpright),
  };
}

function isFor(open: OpenIndex | undefined, { preset, extractor }: ReturnType<typeof searchOf>): open is OpenIndex {
  return open?.preset === preset && open.extractor.layers[0] === extractor.layers[0];
}

/** The index, if it has every crop as it is now. */
function currentIndex(parts: IndexingParts): OpenIndex | undefined {
  const { desk, crops, jobs } = parts;
  const { open } = desk;
  if (!isFor(open, searchOf(parts)) || jobs.has('find') || jobs.has('crop')) return;
  return crops.searchable().every(({ signature }) => open.numbers.has(signature)) ? open : undefined;
}

async function updateIndex(parts: IndexingParts, job: Job): Promise<OpenIndex> {
  const { desk, machine, settings } = parts;
  await waitForJobs(parts, job, 'import');
  await waitForCrops(parts, job);
  const search = searchOf(parts);
  const { preset, extractor, positionWeights } = search;
  const crops = uniqBy(parts.crops.searchable(), ({ signature }) => signature);
  if (crops.length > MOST_CROPS)
    throw new Error(`Baleen identifies among up to ${MOST_CROPS} crops, and this project has ${crops.length}.`);
  await extractMissing(parts, preset, extractor, crops, job);

  const lacking = () => crops.filter(({ signature }) => !desk.open?.numbers.has(signature));
  if (!isFor(desk.open, search) || !desk.open.index.hasRoomFor(lacking().length)) desk.dropIndex();
  const tools = { compute: await machine.compute(), simd, random: seededRandom(settings.current.seed) };
  desk.open ??= {
    index: new QueryIndex(tools, positionWeights),
    preset,
    extractor,
    model: await openModelOf(parts, extractor),
    numbers: new Map(),
  };
  const { open } = desk;
  const added = lacking();
  if (added.length === 0) return open;

  const edges = new Map<Crop, Features['edge']>();
  async function features(crop: Crop): Promise<Features> {
    const read = await featuresOf(parts, open, crop);
    edges.set(crop, read.edge);
    return read;
  }
  const gallery = await galleryOf({ features }, added, job);
  const edgesInOrder = added.map((crop) => edges.get(crop));
  await open.index.add(gallery, edgesInOrder);
  for (const { signature } of added) open.numbers.set(signature, open.numbers.size);
  return open;
}

/** Runs some work with an index of all the crops, which is first built or added to if need be. */
export function withIndex<Result>(parts: IndexingParts, work: (open: OpenIndex) => Promise<Result>): Promise<Result> {
  const { desk, jobs } = parts;
  return desk.inTurn(async () => {
    let open = currentIndex(parts);
    // A crop may be added or adjusted while the job runs.
    while (!open) {
      await jobs.run('index', (job) => updateIndex(parts, job));
      open = currentIndex(parts);
    }
    return work(open);
  });
}
