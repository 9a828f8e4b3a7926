import { least } from 'd3-array';
import { areaOf, overlap, sizeOf, wholeBox, type Box, type Size } from '../math/box.ts';
import type { Finder } from './animal-finder.ts';
import { facingOf } from './layout.ts';
import { CONTEXT, isWellSeen, locate, maskOf, widened, type Finding } from './locating.ts';
import { isSameAnimal } from './proposed-crops.ts';
import { findTwo, type Look, type Looker } from './two-animals.ts';

/** A look across this share of a photo leaves no room beside it for another animal. */
const WIDE = 0.85;

/**
 * The box and mask for a photo. The student knows textures and not shapes, so an animal that is small in its frame is
 * left to the teacher, who otherwise looks only if the work is to be `checked`. Only the teacher can tell two animals.
 */
export async function proposeFor(
  photo: Size,
  finder: Finder,
  { teacher, student }: Record<'teacher' | 'student', Looker>,
  checked: boolean,
): Promise<Finding> {
  const quick = finder.fillsFrame ? await locate(photo, async (window) => (await student(window)).scores) : undefined;
  const wellSeen = quick && isWellSeen(quick.box, wholeBox(photo)) ? quick : undefined;
  if (wellSeen && !checked) return { ...wellSeen, by: 'student' };
  return findWithTeacher(photo, finder, teacher, wellSeen?.box);
}

/** Adds which way each animal faces, from the looks that the teacher takes anyway. */
export async function withFacing(
  { layout }: Finder,
  teacher: Looker,
  find: (teacher: Looker) => Promise<Finding>,
): Promise<Finding> {
  const looks: Look[] = [];
  const finding = await find(async (window) => {
    looks.push(await teacher(window));
    return looks.at(-1);
  });
  for (const animal of [finding, ...(finding.animals ?? [])]) {
    const holding = looks.filter(({ window }) => overlap(window, animal.box) > 0.9 * areaOf(animal.box));
    const closest = least(holding, ({ window }) => areaOf(window));
    animal.facing = layout && closest && facingOf(layout, closest, animal.box);
  }
  return finding;
}

export async function maskWith(look: Looker, box: Box): Promise<Finding> {
  const { scores, window } = await look(widened(box, CONTEXT));
  return { box, mask: maskOf(scores, window, box) };
}

/**
 * The teacher's look at a box that is in use. A person may be judging that crop, so it never moves to another animal or
 * becomes two.
 */
export async function recheck(photo: Size, box: Box, teacher: Looker, mayMove: boolean): Promise<Finding> {
  const moved = mayMove && (await locate(photo, async (window) => (await teacher(window)).scores, box));
  const finding = moved && isSameAnimal(moved.box, box) ? moved : await maskWith(teacher, box);
  return { ...finding, by: 'rechecked' };
}

/** The teacher's box and mask, and its two animals if it sees two. */
export async function findWithTeacher(
  photo: Size,
  { layout }: Finder,
  teacher: Looker,
  wellSeen?: Box,
): Promise<Finding> {
  let wide: Look | undefined;
  async function score(window: Box) {
    const look = await teacher(window);
    if (sizeOf(window).width >= WIDE * photo.width) wide ??= look;
    return look.scores;
  }
  const finding = await locate(photo, score, wellSeen);
  const animals = layout && (await findTwo(photo, wide ?? (await teacher(wholeBox(photo))), layout, teacher));
  return animals ? { ...finding, animals } : finding;
}
