import { learnedExtractor, ROUND_SIFT, type Extractor } from '../../../matching/extractors.ts';
import { mirrorFeatures, spreadFeatures, type Features } from '../../../matching/features.ts';
import type { LearnedDescriptor } from '../../../matching/learning/descriptor.ts';
import {
  BURST_SCORING,
  BURST_SHARE,
  METHODS,
  openSearcher,
  usesEdges,
  type MatchOptions,
} from '../../../matching/methods.ts';
import { ANYWHERE, PRESETS, type Preset } from '../../../matching/presets.ts';
import { euclideanSearcher } from '../../../matching/searchers.ts';
import type { Job } from '../../core/jobs.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';
import { extractMissing, storedFeatures, storedRoundFeatures, type ExtractingParts } from './extracting.ts';
import { burstPass, edgePass, layerPasses, learnedPass, MIRRORED } from './passes.ts';
import { runPass, type Pass, type PassCost, type SearchingParts } from './searching.ts';

export type SearchParts = ExtractingParts & SearchingParts & Match<'rankings'>;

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
    openSearcher: (tools, gallery) => euclideanSearcher(tools, gallery, BURST_SCORING, ANYWHERE),
    threshold: BURST_SHARE / 2,
  };
}

function edgeSearch(options: MatchOptions, crops: Crop[], summaryOf: SummaryReader): Pass {
  return {
    name: edgePass(options),
    description: 'Comparing trailing edges',
    crops,
    features: summaryOf,
    async openSearcher(tools, { collection }) {
      const edges = [];
      for (const crop of crops) {
        const { edge } = await summaryOf(crop);
        edges.push(edge);
      }
      return tools.edgeSearchers(edges, collection.photos);
    },
    threshold: 0,
  };
}

function extractorOf({ method }: MatchOptions, descriptor?: LearnedDescriptor): Extractor {
  return descriptor ? learnedExtractor(descriptor) : METHODS[method].extractor;
}

function layerSearches(
  parts: Match<'stores'>,
  options: MatchOptions,
  crops: Crop[],
  descriptor?: LearnedDescriptor,
): Pass[] {
  const { layers } = extractorOf(options, descriptor);
  const names = descriptor ? [learnedPass(options, descriptor)] : layerPasses(options);
  const description = descriptor ? 'Searching with what it has learned' : 'Searching';
  return names.map((name, i) => ({
    name,
    description: layers.length > 1 ? `Searching layer ${i + 1} of ${layers.length}` : description,
    crops,
    features: async (crop) => (await storedFeatures(parts, options.preset, layers[i], crop))!,
    openSearcher: (tools, gallery) => openSearcher(tools, gallery, options, descriptor?.isUpright),
    threshold: 0,
  }));
}

/** The passes that need only summaries. Resolves to the first crop of each group, and lets the summaries go. */
async function searchSummaries(parts: SearchParts, options: MatchOptions, job: Job): Promise<Crop[]> {
  const { preset } = options;
  const summaryOf = summaryReader(parts, preset);
  const all = parts.crops.searchable(options);
  await extractMissing(parts, preset, ROUND_SIFT, all, job);
  await runPass(parts, burstSearch(preset, all, summaryOf), job);

  const groups = await parts.rankings.burstGroups(options);
  const crops = groups.map(([first]) => first);
  // Edges go before the main search, so that a crop's pairs have their final scores as soon as it is searched.
  if (usesEdges(options)) await runPass(parts, edgeSearch(options, crops, summaryOf), job);
  return crops;
}

/** Makes every pass that is still due, with a learned descriptor in place of RootSIFT. Resolves to the cost of its layers. */
export async function searchAll(
  parts: SearchParts,
  options: MatchOptions,
  descriptor: LearnedDescriptor | undefined,
  job: Job,
): Promise<PassCost[]> {
  const crops = await searchSummaries(parts, options, job);
  await extractMissing(parts, options.preset, extractorOf(options, descriptor), crops, job);

  const costs = [];
  for (const pass of layerSearches(parts, options, crops, descriptor)) costs.push(await runPass(parts, pass, job));
  return costs.filter((cost) => !!cost);
}
