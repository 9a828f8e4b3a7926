import { areaOf, overlap, type Box } from '../math/box.ts';
import type { Plane } from '../math/simd.ts';
import type { CropBox, MatchState } from './decisions.ts';
import type { Finding } from './locating.ts';

/** It has no mask while its box is one that the finder did not give this time. */
export interface ProposedCrop extends CropBox {
  mask?: Plane;
}

const isSameBox = (a: Box, b: Box) => a.x0 === b.x0 && a.y0 === b.y0 && a.x1 === b.x1 && a.y1 === b.y1;
export const isSameAnimal = (a: Box, b: Box) => overlap(a, b) > Math.min(areaOf(a), areaOf(b)) / 2;

/** The finder's new box for a crop, if that is on this animal and on no other. */
function successorOf(crop: CropBox, all: CropBox[], finding: Finding): Finding | undefined {
  const found = finding.animals ?? [finding];
  const unchanged = [finding, ...found].find(({ box }) => isSameBox(box, crop.box));
  if (unchanged) return unchanged;
  const near = found.filter(({ box }) => isSameAnimal(box, crop.box));
  const isShared = ({ box }: Finding) => all.some((other) => other !== crop && isSameAnimal(box, other.box));
  return near.length === 1 && !isShared(near[0]) ? near[0] : undefined;
}

/**
 * The crops of a photo with no drawn box. Once something has been decided about one of them, the photo keeps those
 * crops, and each id stays on its animal whatever the finder proposes later.
 */
export function proposedCrops(
  { seen, decided }: Pick<MatchState, 'seen' | 'decided'>,
  photo: string,
  finding?: Finding,
): ProposedCrop[] {
  const fixed = seen.get(photo);
  if (fixed) {
    return fixed.map((crop) => {
      const successor = finding && successorOf(crop, fixed, finding);
      return successor ? { id: crop.id, box: successor.box, mask: successor.mask } : crop;
    });
  }
  if (!finding) return [];
  // A decision about the whole photo does not say which of two animals it meant.
  const found = finding.animals && !decided.has(photo) ? finding.animals : [finding];
  return found.map(({ box, mask }, i) => ({ id: i === 0 ? photo : `${photo}~${i + 1}`, box, mask }));
}
