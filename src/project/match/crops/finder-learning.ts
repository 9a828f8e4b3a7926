import { simd } from '../../../compute/cpu/simd.ts';
import { fitStudent, fitTeacher, scoresOf, type Finder, type Glimpse } from '../../../matching/animal-finder.ts';
import { isWellSeen, PATCHES, patchesOutside, strongestPart, windowAround } from '../../../matching/locating.ts';
import { boundsOf, sizeOf, wholeBox, type Box } from '../../../math/box.ts';
import { stackRows, type Matrix } from '../../../math/matrix.ts';
import type { Job } from '../../core/jobs.ts';
import type { Model } from '../../core/machine.ts';
import type { MatchProject } from '../match-project.ts';

const PATCH = 14;
const VIEW = { width: PATCH * PATCHES.width, height: PATCH * PATCHES.height };
/** The finder learns from this many photos. Up to half are ones with a box that the person drew, latest first. */
export const LESSONS = 32;

export type Networks = Record<'teacher' | 'student', Model>;

export async function mapsOf(
  { images, machine }: MatchProject,
  model: Model,
  image: number,
  window: Box,
  outputs: string[],
): Promise<Matrix[]> {
  const picture = await images.picture(image);
  const view = await machine.view({ blob: picture.blob, covers: wholeBox(picture) }, window, VIEW);
  return (await model.maps(view, VIEW, outputs)).map(({ map }) => map);
}

export function drawnPhotos({ journal, images }: MatchProject): Map<number, Box[]> {
  const drawn = [...journal.state.crops].flatMap(([photo, crops]): [number, Box[]][] => {
    const image = images.find(BigInt(`0x${photo}`));
    return image === undefined || crops.length === 0 ? [] : [[image, crops.map(({ box }) => box)]];
  });
  return new Map(drawn);
}

/** The whole network teaches a probe on its first two blocks, from a sample of the photos seen whole and close up. */
export async function learnFinder(project: MatchProject, { teacher, student }: Networks, job: Job): Promise<Finder> {
  const { images } = project;
  const drawn = drawnPhotos(project);
  // A table's boxes come in no telling order, so among many the order of the keys decides.
  const corrected =
    drawn.size > 4 * LESSONS ? images.inKeyOrder((image) => drawn.has(image)) : [...drawn.keys()].reverse();
  const sample = [...new Set([...corrected.slice(0, LESSONS / 2), ...images.inKeyOrder().subarray(0, LESSONS)])].slice(
    0,
    LESSONS,
  );

  type Look = Glimpse & { early: Matrix; window: Box; image: number };
  async function glimpse(asked: { image: number; window: Box }[]) {
    const seen: Look[] = [];
    await job.each([...asked.keys()], 2, async (i) => {
      const { image, window } = asked[i];
      const [tokens, attention] = await mapsOf(project, teacher, image, window, ['patches', 'attention']);
      const [early] = await mapsOf(project, student, image, window, ['patches']);
      const outside = drawn.has(image) ? patchesOutside(window, drawn.get(image)!) : undefined;
      seen[i] = { tokens, early, window, image, outside, attention: attention.values };
    });
    return seen;
  }

  job.describe('Learning what the animals look like');
  let latest = await glimpse(sample.map((image) => ({ image, window: wholeBox(images.describe(image)) })));
  const all = [...latest];
  job.describe('Learning what the animals look like, close up');
  for (let round = 0; round < 2 && latest.length > 0; round++) {
    const probe = fitTeacher(simd, all);
    const asked = latest.flatMap((look) => {
      const { image, window, tokens } = look;
      const size = images.describe(image);
      const part = drawn.has(image)
        ? boundsOf(drawn.get(image)![0], size)
        : strongestPart({ ...PATCHES, values: scoresOf(probe, tokens) }, window);
      const next = windowAround(part, window, size);
      // What lies outside the next look is not the animal, however much it stands out.
      look.outside ??= patchesOutside(window, [next]);
      return round === 0 || sizeOf(next).width < 0.8 * sizeOf(window).width ? { image, window: next } : [];
    });
    all.push(...(latest = await glimpse(asked)));
  }
  const fine = fitTeacher(simd, all);
  const scores = all.flatMap(({ tokens, outside }) =>
    Array.from(scoresOf(fine, tokens), (score, patch) => (outside?.[patch] ? -1 : score)),
  );
  const filling = all
    .slice(0, sample.length)
    .filter(({ tokens, window }) =>
      isWellSeen(strongestPart({ ...PATCHES, values: scoresOf(fine, tokens) }, window), window),
    );
  return {
    teacher: fine,
    student: fitStudent(simd, stackRows(all.map(({ early }) => early)), Float32Array.from(scores)),
    fillsFrame: filling.length > 0.75 * sample.length,
  };
}
