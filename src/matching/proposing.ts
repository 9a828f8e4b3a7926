import { sizeOf, wholeBox, type Box, type Size } from '../math/box.ts';
import type { Finder } from './animal-finder.ts';
import { isWellSeen, locate, type Finding } from './locating.ts';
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
  if (wellSeen && !checked) return wellSeen;
  return findWithTeacher(photo, finder, teacher, wellSeen?.box);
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
