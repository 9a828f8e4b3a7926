import { uniqBy } from 'es-toolkit';
import { sizeOf, type Box } from '../math/box.ts';
import type { Grades } from './decisions.ts';

type Graded = Grades & { id: string; box: Box };

/** An ungraded photo counts as fair. */
const UNGRADED = 3;

/**
 * An animal's best crop of each view, the best of all first. That is the `chosen` one, or else the one of the highest
 * quality and then the most pixels. One that was set aside comes last.
 */
export function bestOfEachView<Crop extends Graded>(
  crops: Crop[],
  chosen: string,
  isAside: (crop: Crop) => boolean,
): Crop[] {
  const quality = (crop: Crop) => (isAside(crop) ? 0 : (crop.quality ?? UNGRADED));
  const merit = (crop: Crop) => (crop.id === chosen ? Number.MAX_SAFE_INTEGER : quality(crop));
  const pixels = ({ box }: Crop) => sizeOf(box).width * sizeOf(box).height;
  const ranked = crops.toSorted((a, b) => merit(b) - merit(a) || pixels(b) - pixels(a));
  // Beside a crop whose view is known, one without may well show the same.
  return uniqBy(ranked, ({ view }) => view).filter(({ view }, rank) => rank === 0 || view !== undefined);
}
