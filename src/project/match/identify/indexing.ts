import { uniqBy } from 'es-toolkit';
import { simd } from '../../../compute/cpu/simd.ts';
import { ROUND_SIFT } from '../../../matching/extractors.ts';
import type { Features } from '../../../matching/features.ts';
import { QueryIndex } from '../../../matching/identify/query-index.ts';
import { seededRandom } from '../../../math/random.ts';
import type { Job } from '../../core/jobs.ts';
import type { Crop } from '../crops/crop.ts';
import type { FindingParts } from '../crops/finding.ts';
import type { Match } from '../parts.ts';
import { extract, extractMissing, storedRoundFeatures, type ExtractingParts } from '../search/extracting.ts';
import { MOST_CROPS, waitForCrops, waitForJobs } from '../search/matching.ts';
import { galleryOf } from '../search/searching.ts';
import type { OpenIndex } from './desk.ts';

export type IndexingParts = ExtractingParts & FindingParts & Match<'desk'>;

/** A crop that is set aside, or was adjusted a moment ago, has none stored. */
export async function featuresOf(parts: ExtractingParts, { preset }: OpenIndex, crop: Crop): Promise<Features> {
  return (await storedRoundFeatures(parts, preset, crop)) ?? (await extract(parts, preset, ROUND_SIFT, crop))[0];
}

/** The index, if it has every crop as it is now. */
function currentIndex({ desk, settings, crops, jobs }: IndexingParts): OpenIndex | undefined {
  const { open } = desk;
  if (open?.preset !== settings.current.options.preset || jobs.has('find') || jobs.has('crop')) return;
  return crops.searchable().every(({ signature }) => open.numbers.has(signature)) ? open : undefined;
}

async function updateIndex(parts: IndexingParts, job: Job): Promise<OpenIndex> {
  const { desk, machine, settings } = parts;
  await waitForJobs(parts, job, 'import');
  await waitForCrops(parts, job);
  const { preset } = settings.current.options;
  const crops = uniqBy(parts.crops.searchable(), ({ signature }) => signature);
  if (crops.length > MOST_CROPS)
    throw new Error(`Baleen identifies among up to ${MOST_CROPS} crops, and this project has ${crops.length}.`);
  await extractMissing(parts, preset, ROUND_SIFT, crops, job);

  const lacking = () => crops.filter(({ signature }) => !desk.open?.numbers.has(signature));
  if (desk.open?.preset !== preset || !desk.open.index.hasRoomFor(lacking().length)) desk.dropIndex();
  const tools = { compute: await machine.compute(), simd, random: seededRandom(settings.current.seed) };
  const open = (desk.open ??= { index: new QueryIndex(tools, preset), preset, numbers: new Map() });
  const added = lacking();
  if (added.length === 0) return open;

  job.describe('Reading the marks');
  const edges = new Map<Crop, Features['edge']>();
  async function features(crop: Crop): Promise<Features> {
    job.signal.throwIfAborted();
    const read = await featuresOf(parts, open, crop);
    edges.set(crop, read.edge);
    return read;
  }
  const gallery = await galleryOf({ features }, added, job);
  job.describe('Building the index');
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
