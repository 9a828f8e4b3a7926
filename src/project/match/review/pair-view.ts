import { sum } from 'd3-array';
import { simd } from '../../../compute/cpu/simd.ts';
import { alignPair } from '../../../matching/alignment.ts';
import { pairKey, type Verdict } from '../../../matching/decisions.ts';
import { applyAffine, compose, invert, type Affine, type Point } from '../../../math/affine.ts';
import { boxToPhoto, wholeBox } from '../../../math/box.ts';
import type { Source } from '../../core/machine.ts';
import { cardMaker, type CropCard } from '../catalogue/cards.ts';
import { originalOf, sourceOf } from '../crops/details.ts';
import { extract, storedFeatures } from '../search/extracting.ts';
import type { Crop, MatchProject } from '../match-project.ts';
import { burstGroups, countUnsearched } from '../search/results.ts';
import { chancesOf, contradictions } from './reviewing.ts';

export interface PairView {
  /** Each side's images, the sharpest last, and all the photos of its animal. */
  sides: (CropCard & { sources: Source[]; fullResolution: boolean; animal: CropCard[] })[];
  verdict?: Verdict;
  /** From the second photo's pixels to the first's. */
  transform: Affine;
  /** The matching marks, in each photo's pixels. With none, the transform only lays box on box. */
  marks: [Point, Point][];
  /** By the person's own verdicts: this pair's chance, and the matches to expect in the next `AHEAD` pairs. */
  chance?: number;
  expected?: number;
  /** Every photo has been searched, and no match is to be expected from the pairs that are next. */
  isExhausted?: boolean;
  /** If it is part of a contradiction, the photos that are joined though the two ends cannot be one animal. */
  chain?: string[];
  votes: [person: string, verdict: Verdict][];
}

const AHEAD = 50;
/** A pair with this chance is worth a look, however poor the rest are. */
const LIKELY = 0.3;

async function pixelsOf(project: MatchProject, crop: Crop) {
  const size = project.images.describe(crop.image);
  const original = await originalOf(project, crop);
  const whole = { blob: original ?? (await project.images.picture(crop.image)).blob, covers: wholeBox(size) };
  const detailed = !original && crop.detailed;
  return {
    sources: detailed ? [whole, await sourceOf(project, crop)] : [whole],
    fullResolution: !size.isPreview || !!original || detailed,
  };
}

type Outlook = Pick<PairView, 'chance' | 'expected' | 'isExhausted'>;

async function outlook(project: MatchProject, a: string, b: string): Promise<Outlook> {
  const { learned, of, open } = await chancesOf(project);
  if (!learned) return {};
  const chances: number[] = [];
  for (const { chance } of open()) {
    chances.push(chance);
    if (chances.length === AHEAD) break;
  }
  const expected = sum(chances);
  const { matching, options } = project.settings;
  const isSearched = !matching && (await countUnsearched(project, await burstGroups(project, options))) === 0;
  // One likely pair among many poor ones, as a new photo brings, adds up to less than one match too.
  const isExhausted = isSearched && expected < 1 && chances.every((chance) => chance < LIKELY);
  return { chance: of(a, b), expected, isExhausted };
}

/** Nothing if either crop is gone. */
export async function viewPair(project: MatchProject, a: string, b: string): Promise<PairView | undefined> {
  if (!project.crops.has(a) || !project.crops.has(b)) return;
  const crops = [project.crop(a), project.crop(b)];
  const { preset } = project.settings.options;
  const features = await Promise.all(
    crops.map(
      async (crop) =>
        (await storedFeatures(project, preset, 'round', crop)) ?? (await extract(project, preset, ['round'], crop))[0],
    ),
  );
  const aligned = await alignPair(await project.machine.compute(), simd, features[0], features[1]);
  const [toFirst, toSecond] = crops.map(({ box }, i) => boxToPhoto(box, features[i]));
  // Features count from the middle of a pixel, and boxes from its corner.
  const inPhoto = (transform: Affine, [x, y]: Point) => applyAffine(transform, [x + 0.5, y + 0.5]);
  const cardOf = await cardMaker(project);
  const cardsOf = (ids: string[]) => ids.map((id) => cardOf(project.crop(id)));
  const chain = (await contradictions(project)).find(
    ({ weakest }) => pairKey(weakest.a, weakest.b) === pairKey(a, b),
  )?.chain;
  return {
    sides: await Promise.all(
      crops.map(async (crop) => ({
        ...cardOf(crop),
        ...(await pixelsOf(project, crop)),
        animal: cardsOf(project.graph.of(crop.id)!),
      })),
    ),
    verdict: project.journal.state.verdicts.get(pairKey(a, b))?.verdict,
    transform: aligned
      ? compose(toFirst, compose(aligned.transform, invert(toSecond)))
      : compose(boxToPhoto(crops[0].box, features[1]), invert(toSecond)),
    marks: aligned?.inliers.map(([p, q]) => [inPhoto(toFirst, p), inPhoto(toSecond, q)]) ?? [],
    ...(await outlook(project, a, b)),
    chain: chain && cardsOf(chain).map(({ path }) => path),
    votes: [...(project.team.votes.get(pairKey(a, b)) ?? [])] as PairView['votes'],
  };
}
