import { edgeSearcher } from '../../../matching/edge-search.ts';
import { ROUND_SIFT } from '../../../matching/extractors.ts';
import { mirrorFeatures, spreadFeatures, type Features } from '../../../matching/features.ts';
import {
  BURST_SCORING,
  BURST_SHARE,
  checkTuning,
  findsAnimals,
  METHODS,
  openSearcher,
  usesEdges,
  type MatchOptions,
} from '../../../matching/methods.ts';
import { PRESETS, type Preset } from '../../../matching/presets.ts';
import { euclideanSearcher } from '../../../matching/searchers.ts';
import type { Run } from '../../../storage/schema.ts';
import type { Job, JobKind } from '../../core/jobs.ts';
import type { Crop } from '../crops/crop.ts';
import { startFinding, type FindingParts } from '../crops/finding.ts';
import type { Match } from '../parts.ts';
import { extractMissing, storedFeatures, storedRoundFeatures, type ExtractingParts } from './extracting.ts';
import { burstPass, edgePass, layerPasses, MIRRORED, runKey } from './passes.ts';
import { runPass, type Pass, type SearchingParts } from './searching.ts';

type SearchParts = ExtractingParts & SearchingParts & Match<'rankings'>;
type MatchingParts = SearchParts & FindingParts;

/** The index takes about a quarter of a megabyte a crop. */
export const MOST_CROPS = 10_000;

/** Reads a crop's summary: its spread features and its trailing edge, which are all that the quick passes need. */
type SummaryReader = (crop: Crop) => Promise<Features>;

/** Each summary is asked for several times, and is a small part of a large record, so it is kept. */
function summaryReader(parts: Match<'stores'>, preset: Preset): SummaryReader {
  const summaries = new Map<Crop, Features>();
  return async (crop) => {
    if (!summaries.has(crop)) {
      const features = (await storedRoundFeatures(parts, preset, crop))!;
      summaries.set(crop, { ...spreadFeatures(features), edge: features.edge });
    }
    return summaries.get(crop)!;
  };
}

function burstSearch(preset: Preset, crops: Crop[], summaryOf: SummaryReader): Pass {
  const unmirrored = new Map(crops.map((crop) => [{ ...crop, signature: crop.signature + MIRRORED }, crop]));
  return {
    name: burstPass(preset),
    description: 'Grouping copies and bursts',
    crops,
    distractors: [...unmirrored.keys()],
    async features(crop) {
      const original = unmirrored.get(crop);
      return original ? mirrorFeatures(await summaryOf(original), PRESETS[preset].upright) : summaryOf(crop);
    },
    openSearcher: (tools, gallery) => euclideanSearcher(tools, gallery, BURST_SCORING, 0),
    threshold: BURST_SHARE / 2,
  };
}

function edgeSearch(options: MatchOptions, crops: Crop[], summaryOf: SummaryReader): Pass {
  return {
    name: edgePass(options),
    description: 'Comparing trailing edges',
    crops,
    features: summaryOf,
    async openSearcher({ simd }, { collection }) {
      const edges = [];
      for (const crop of crops) {
        const { edge } = await summaryOf(crop);
        edges.push(edge);
      }
      return edgeSearcher(simd, edges, collection.photos);
    },
    threshold: 0,
  };
}

function layerSearches(parts: Match<'stores'>, options: MatchOptions, crops: Crop[]): Pass[] {
  const { layers } = METHODS[options.method].extractor;
  return layerPasses(options).map((name, i) => ({
    name,
    description: layers.length > 1 ? `Searching layer ${i + 1} of ${layers.length}` : 'Searching',
    crops,
    features: async (crop) => (await storedFeatures(parts, options.preset, layers[i], crop))!,
    openSearcher: (tools, gallery) => openSearcher(tools, gallery, options),
    threshold: 0,
  }));
}

/** Extracts features and runs the quick passes. Resolves to the crops that stand for the groups of copies and bursts. */
async function prepareSearch(parts: SearchParts, options: MatchOptions, job: Job): Promise<Crop[]> {
  const { preset, method } = options;
  const summaryOf = summaryReader(parts, preset);
  const all = parts.crops.searchable(options);
  await extractMissing(parts, preset, ROUND_SIFT, all, job);
  await runPass(parts, burstSearch(preset, all, summaryOf), job);

  const groups = await parts.rankings.burstGroups(options);
  const crops = groups.map(([first]) => first);
  await extractMissing(parts, preset, METHODS[method].extractor, crops, job);
  // Edges go before the main search, so that a crop's pairs have their final scores as soon as it is searched.
  if (usesEdges(options)) await runPass(parts, edgeSearch(options, crops, summaryOf), job);
  return crops;
}

/** Waits for other jobs, unless this one is stopped first. */
export async function waitForJobs({ jobs }: Match<'jobs'>, job: Job, ...kinds: JobKind[]): Promise<void> {
  const stopped = new Promise((resolve) => job.signal.addEventListener('abort', resolve));
  await Promise.race([jobs.finished(...kinds), stopped]);
  await job.checkpoint();
}

export function waitForCrops(parts: FindingParts, job: Job): Promise<void> {
  startFinding(parts);
  return waitForJobs(parts, job, 'find', 'crop');
}

async function runMatching(parts: MatchingParts, job: Job): Promise<void> {
  const { settings, stores } = parts;
  const { options } = settings.current;
  await waitForCrops(parts, job);
  const run: Run = (await stores.runs.get(runKey(options))) ?? { options, seconds: 0, tried: 0, passed: 0 };
  const start = performance.now();

  const crops = await prepareSearch(parts, options, job);
  for (const pass of layerSearches(parts, options, crops)) {
    const cost = await runPass(parts, pass, job);
    if (!cost) continue;
    run.tried += cost.tried;
    run.passed += cost.passed;
    run.recall = cost.recall;
  }

  run.seconds += (performance.now() - start) / 1000;
  await stores.runs.put(runKey(options), run);
  if (settings.current.options === options) await settings.change({ matching: false });
}

export function startMatching(parts: MatchingParts): void {
  parts.jobs.start('match', (job) => runMatching(parts, job));
}

/** Matches with these options, doing only what has not been done with them before. Review then follows this run. */
export async function match(
  parts: MatchingParts,
  options: MatchOptions = parts.settings.current.options,
): Promise<void> {
  const { crops, jobs, settings, finder } = parts;
  checkTuning(options);
  const { length } = crops.searchable(options);
  if (length < 2 && crops.active().length > length)
    throw new Error('Matching flukes needs at least two crops of flukes.');
  if (length < 2) throw new Error('Matching needs at least two photos.');
  if (length > MOST_CROPS)
    throw new Error(`Baleen matches up to ${MOST_CROPS} crops in a project, and this has ${length}.`);
  if (findsAnimals(options)) await jobs.stop('match');
  else await jobs.stop('match', 'find');
  await settings.change({ options, matching: true });
  finder.request();
  startMatching(parts);
}
