import { simd } from '../../compute/cpu/simd.ts';
import { alignPair } from '../../matching/alignment.ts';
import { pairKey, type Verdict } from '../../matching/decisions.ts';
import { Identities } from '../../matching/identities.ts';
import { applyAffine, compose, invert, type Affine, type Point } from '../../math/affine.ts';
import { boxToPhoto, wholeBox } from '../../math/box.ts';
import type { Source } from '../machine.ts';
import { cropCard, type CropCard } from './catalogue.ts';
import { originalOf, sourceOf } from './details.ts';
import { extract, storedFeatures } from './extracting.ts';
import type { Crop, MatchProject } from './match-project.ts';
import { burstGroups, rankedPairs } from './results.ts';

export interface PairCard {
  a: CropCard;
  b: CropCard;
}

export interface PairView {
  /** Each side's images, the sharpest last. */
  sides: (CropCard & { sources: Source[]; fullResolution: boolean })[];
  verdict?: Verdict;
  /** From the second photo's pixels to the first's. */
  transform: Affine;
  /** The matching marks, in each photo's pixels. With none, the transform only lays box on box. */
  marks: [Point, Point][];
}

export interface Judged {
  a: string;
  b: string;
  verdict: Verdict;
}

function isOpen({ journal, identities }: MatchProject, a: Crop, b: Crop): boolean {
  return !journal.state.verdicts.has(pairKey(a.id, b.id)) && !identities.known(a.id, b.id);
}

/** Pairs of a burst's first crop and each other one, that have no verdict yet. */
export function openBurstPairs(project: MatchProject, groups: Crop[][]): { a: Crop; b: Crop }[] {
  return groups.flatMap(([a, ...others]) => others.map((b) => ({ a, b }))).filter(({ a, b }) => isOpen(project, a, b));
}

/** The next pairs to judge: the best that earlier verdicts do not settle, or the copies and bursts. */
export async function nextPairs(project: MatchProject, queue: 'best' | 'bursts', count: number): Promise<PairCard[]> {
  const pairs =
    queue === 'bursts'
      ? openBurstPairs(project, await burstGroups(project, project.settings.options))
      : (await rankedPairs(project, project.settings.options)).pairs;
  const open = [];
  for (const pair of pairs) if (isOpen(project, pair.a, pair.b) && open.push(pair) === count) break;
  return Promise.all(open.map(async ({ a, b }) => ({ a: await cropCard(project, a), b: await cropCard(project, b) })));
}

async function side(project: MatchProject, crop: Crop): Promise<PairView['sides'][number]> {
  const size = project.images.describe(crop.image);
  const original = await originalOf(project, crop);
  const whole = { blob: original ?? (await project.images.picture(crop.image)).blob, covers: wholeBox(size) };
  const detailed = !original && crop.detailed;
  const sources = detailed ? [whole, await sourceOf(project, crop)] : [whole];
  return { ...(await cropCard(project, crop)), sources, fullResolution: !size.isPreview || !!original || detailed };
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
  return {
    sides: await Promise.all(crops.map((crop) => side(project, crop))),
    verdict: project.journal.state.verdicts.get(pairKey(a, b))?.verdict,
    transform: aligned
      ? compose(toFirst, compose(aligned.transform, invert(toSecond)))
      : compose(boxToPhoto(crops[0].box, features[1]), invert(toSecond)),
    marks: aligned?.inliers.map(([p, q]) => [inPhoto(toFirst, p), inPhoto(toSecond, q)]) ?? [],
  };
}

/** Saves verdicts as one step that can be undone. None is saved if any contradicts what else is known. */
export function judge(project: MatchProject, judged: Judged[]): Promise<void> {
  return project.journal.decide(async ({ verdicts }) => {
    const replaced = new Set(judged.map(({ a, b }) => pairKey(a, b)));
    const standing = [...verdicts].filter(([key]) => !replaced.has(key)).map(([, verdict]) => verdict);
    const identities = new Identities(project.crops.keys(), standing);
    for (const { a, b, verdict } of judged) {
      const crops = [project.crop(a), project.crop(b)];
      if (identities.add(a, b, verdict)) continue;
      const [first, second] = await Promise.all(
        crops.map(async ({ image }) => (await project.images.origin(image)).path),
      );
      throw new Error(
        verdict === 'same'
          ? `${first} and ${second} cannot be one animal: their photos were judged different, or show both side by side.`
          : `${first} and ${second} are joined through other confirmed pairs. Change those first, in the catalogue.`,
      );
    }
    return {
      verb: judged.length > 1 ? 'confirm' : 'verdict',
      changes: judged.map((pair) => ({ kind: 'verdict', ...pair })),
    };
  });
}
