import { shuffler } from 'd3-array';
import { simd } from '../../../compute/cpu/simd.ts';
import { pairKey } from '../../../matching/decisions.ts';
import { learnedExtractor } from '../../../matching/extractors.ts';
import { FRAME, takeFeatures, type Features } from '../../../matching/features.ts';
import { coincidingRegions } from '../../../matching/learning/coinciding.ts';
import { uprightFrames } from '../../../matching/learning/descriptor.ts';
import type { Example } from '../../../matching/learning/examples.ts';
import type { MatchOptions } from '../../../matching/methods.ts';
import { PRESETS } from '../../../matching/presets.ts';
import { descriptorRow } from '../../../math/neighbours.ts';
import { seededRandom } from '../../../math/random.ts';
import type { Job } from '../../core/jobs.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';
import { roundFeatures, storedFeatures, type ExtractingParts } from '../search/extracting.ts';
import { descriptorFor } from '../search/passes.ts';

export type SureParts = ExtractingParts & Match<'rankings' | 'journal' | 'settings'>;

type SurePair = readonly [Crop, Crop];

/** Two crops, and the features of each that coincide, in the same order. */
export interface LaidPair {
  crops: SurePair;
  features: Features[];
  /** Between the two, in radians. */
  turn: number;
}

export const SURE_SCORE = 0.6;
const MOST_PAIRS = 700;
/** No one pair of photos may be much of what is learned. */
const MOST_MARKS_A_PAIR = 200;
/** A collection is upright if this share of its pairs are turned by less than that many radians. */
const UPRIGHT = { share: 0.85, turn: 0.5 };

/** The pairs that the person has confirmed, and then the best of those that they have not turned down. */
export async function surePairs({ crops, rankings, journal }: SureParts, options: MatchOptions): Promise<SurePair[]> {
  const { pairs, groups } = await rankings.rankedPairs(options);
  const { verdicts } = journal.state;
  // Frames of one burst agree on the water too, so each burst is one photo here.
  const firsts = new Map(groups.flatMap((group) => group.map(({ id }) => [id, group[0]])));
  const confirmed = [...verdicts.values()].flatMap(({ a, b, verdict }): SurePair[] => {
    const [first, second] = [firsts.get(a), firsts.get(b)];
    return verdict === 'same' && first && second && first !== second && crops.canCompare(a, b) ? [[first, second]] : [];
  });
  const best = pairs
    .scoringAtLeast(SURE_SCORE)
    .filter(({ a, b }) => !verdicts.has(pairKey(a.id, b.id)))
    .map(({ a, b }): SurePair => [a, b]);
  const byKey = new Map([...confirmed, ...best].map((pair) => [pairKey(pair[0].id, pair[1].id), pair]));
  return [...byKey.values()].slice(0, MOST_PAIRS);
}

/** Lays each pair together by the features in use. Those that do not fit together are left out. */
export async function layPairs(
  parts: SureParts,
  options: MatchOptions,
  pairs: SurePair[],
  job: Job,
): Promise<LaidPair[]> {
  const { preset } = options;
  const compute = await parts.machine.compute();
  const descriptor = descriptorFor(parts.settings.current, options);
  async function featuresOf(crop: Crop): Promise<Features | undefined> {
    if (!descriptor) return roundFeatures(parts, preset, crop);
    return storedFeatures(parts, preset, learnedExtractor(descriptor).layers[0], crop);
  }

  const laid: LaidPair[] = [];
  job.describe('Laying the surest pairs together');
  await job.each([...pairs.keys()], parts.machine.threads, async (number) => {
    const [first, second] = await Promise.all(pairs[number].map(featuresOf));
    const found = first && second && (await coincidingRegions(compute, simd, first, second));
    if (!found) return;
    const regions = shuffler(seededRandom(number))(found.regions).slice(0, MOST_MARKS_A_PAIR);
    const features = [first, second].map((own, side) =>
      takeFeatures(
        own,
        regions.map((region) => region[side]),
      ),
    );
    laid[number] = { crops: pairs[number], features, turn: found.turn };
  });
  return laid.filter(Boolean);
}

export function areUpright(laid: LaidPair[], { preset }: MatchOptions): boolean {
  const level = laid.filter(({ turn }) => Math.abs(turn) < UPRIGHT.turn);
  return PRESETS[preset].upright || level.length >= UPRIGHT.share * laid.length;
}

/** Cuts out both patches of each mark. */
export async function examplesIn(parts: SureParts, laid: LaidPair[], isUpright: boolean, job: Job): Promise<Example[]> {
  const { machine, pixels } = parts;
  async function patchesOf(crop: Crop, { width, height, frames }: Features) {
    const source = await pixels.sourceOf(crop);
    return machine.patches(source, crop.box, { width, height }, isUpright ? uprightFrames(frames) : frames);
  }

  const examples: Example[][] = [];
  job.describe('Cutting out their marks');
  await job.each([...laid.keys()], machine.threads, async (number) => {
    const { crops, features } = laid[number];
    const [firsts, seconds] = await Promise.all(crops.map((crop, side) => patchesOf(crop, features[side])));
    const [{ frames, width, height }] = features;
    examples[number] = Array.from({ length: firsts.rows }, (_, i) => ({
      patches: [descriptorRow(firsts, i), descriptorRow(seconds, i)],
      across: frames[FRAME * i] / width,
      down: frames[FRAME * i + 1] / height,
    }));
  });
  return examples.flat();
}
