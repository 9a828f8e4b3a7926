import { sum } from 'd3-array';
import { simd } from '../../../compute/cpu/simd.ts';
import { alignPair } from '../../../matching/alignment.ts';
import { pairKey, type Verdict } from '../../../matching/decisions.ts';
import { applyAffine, compose, invert, type Affine, type Point } from '../../../math/affine.ts';
import { boxToPhoto, wholeBox } from '../../../math/box.ts';
import type { Source } from '../../core/machine.ts';
import { cardMaker, type CardParts, type CropCard } from '../catalogue/cards.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';
import { roundFeatures } from '../search/extracting.ts';
import { contradictions, matchProbabilities, type ProbabilityParts } from './open-pairs.ts';

export interface PairView {
  /** Each side's images, the sharpest last, and all the photos of its animal. */
  sides: (CropCard & { sources: Source[]; fullResolution: boolean; animal: CropCard[] })[];
  verdict?: Verdict;
  note?: string;
  /** From the second photo's pixels to the first's. */
  transform: Affine;
  /** The matching keypoints, in each photo's pixels. With none, the transform only lays box on box. */
  inliers: [Point, Point][];
  /** By the person's own verdicts: this pair's probability, and the matches to expect in the next `AHEAD` pairs. */
  probability?: number;
  expectedMatches?: number;
  /** Every photo has been searched, and no match is to be expected from the pairs that are next. */
  isExhausted?: boolean;
  /** If it is part of a contradiction, the photos that are joined though the two ends cannot be one animal. */
  chain?: string[];
  votes: [person: string, verdict: Verdict][];
}

const AHEAD = 50;
/** A pair with this probability is worth a look, however poor the rest are. */
const LIKELY = 0.3;

type FeatureParts = Match<'settings' | 'stores' | 'pixels' | 'machine'>;

async function pixelsOf({ images, pixels }: Match<'images' | 'pixels'>, crop: Crop) {
  const size = images.describe(crop.image);
  const original = await pixels.originalOf(crop);
  const whole = { blob: original ?? (await images.picture(crop.image)).blob, covers: wholeBox(size) };
  const detailed = !original && crop.detailed;
  return {
    sources: detailed ? [whole, await pixels.sourceOf(crop)] : [whole],
    fullResolution: !size.isPreview || original !== undefined || detailed,
  };
}

async function outlook(
  parts: ProbabilityParts,
  a: string,
  b: string,
): Promise<Pick<PairView, 'probability' | 'expectedMatches' | 'isExhausted'>> {
  const { rankings, settings } = parts;
  const { isCalibrated, probabilityOf, openPairs } = await matchProbabilities(parts);
  if (!isCalibrated) return {};
  const ahead: number[] = [];
  for (const { probability } of openPairs()) {
    ahead.push(probability);
    if (ahead.length === AHEAD) break;
  }
  const expectedMatches = sum(ahead);
  const { matching, options } = settings.current;
  const isSearched = !matching && (await rankings.countUnsearched(options, await rankings.burstGroups(options))) === 0;
  // A new photo can bring one likely pair among many poor ones. They sum to under one match, but review is not over.
  const isExhausted = isSearched && expectedMatches < 1 && ahead.every((probability) => probability < LIKELY);
  return { probability: probabilityOf(a, b), expectedMatches, isExhausted };
}

async function alignmentOf(parts: FeatureParts, a: Crop, b: Crop): Promise<Pick<PairView, 'transform' | 'inliers'>> {
  const { preset } = parts.settings.current.options;
  const [first, second] = await Promise.all([a, b].map((crop) => roundFeatures(parts, preset, crop)));
  const aligned = await alignPair(await parts.machine.compute(), simd, first, second);
  const toFirst = boxToPhoto(a.box, first);
  const toSecond = boxToPhoto(b.box, second);
  if (!aligned) return { transform: compose(boxToPhoto(a.box, second), invert(toSecond)), inliers: [] };
  // Keypoints count from the middle of a pixel, and boxes from its corner.
  const inPhoto = (transform: Affine, [x, y]: Point) => applyAffine(transform, [x + 0.5, y + 0.5]);
  return {
    transform: compose(toFirst, compose(aligned.transform, invert(toSecond))),
    inliers: aligned.inliers.map(([p, q]) => [inPhoto(toFirst, p), inPhoto(toSecond, q)]),
  };
}

/** Nothing if either crop is gone. */
export async function viewPair(
  parts: CardParts & FeatureParts & Match<'team'>,
  a: string,
  b: string,
): Promise<PairView | undefined> {
  const { crops, identities, journal, team } = parts;
  if (!crops.has(a) || !crops.has(b)) return;
  const key = pairKey(a, b);
  const first = crops.get(a);
  const second = crops.get(b);
  const { transform, inliers } = await alignmentOf(parts, first, second);
  const cardOf = await cardMaker(parts);
  const cardsOf = (ids: string[]) => ids.map((id) => cardOf(crops.get(id)));
  const contradiction = (await contradictions(parts)).find(({ weakest }) => pairKey(weakest.a, weakest.b) === key);
  const sideOf = async (crop: Crop) => ({
    ...cardOf(crop),
    ...(await pixelsOf(parts, crop)),
    animal: cardsOf(identities.graph.of(crop.id)!),
  });
  return {
    sides: await Promise.all([sideOf(first), sideOf(second)]),
    verdict: journal.state.verdicts.get(key)?.verdict,
    note: journal.state.verdicts.get(key)?.note,
    transform,
    inliers,
    ...(await outlook(parts, a, b)),
    chain: contradiction && cardsOf(contradiction.chain).map(({ path }) => path),
    votes: [...(team.votes.get(key) ?? [])] as PairView['votes'],
  };
}
