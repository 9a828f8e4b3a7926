import { range } from 'd3-array';
import { wholeBox } from '../../../math/box.ts';
import { photoName } from '../crops/crop.ts';
import type { Match } from '../parts.ts';

export type PhotoFileParts = Match<'images' | 'machine' | 'pixels'>;

/** How many photos would go out smaller than they came, since only their previews are at hand. */
export function countPreviews({ images, pixels }: Match<'images' | 'pixels'>): number {
  const previews = range(images.count).filter((image) => images.describe(image).isPreview);
  return previews.filter((image) => !pixels.hasOriginal(photoName(images, image))).length;
}

/** Throws if an original that `countPreviews` counted on has gone, since the person was promised full size. */
async function originalOf({ images, pixels }: PhotoFileParts, image: number): Promise<Blob | undefined> {
  const read = (image: number) => pixels.originalOf({ image, photo: photoName(images, image) });
  if (!images.describe(image).isPreview || !pixels.hasOriginal(photoName(images, image))) return undefined;
  const original = await read(image);
  if (original) return original;
  // Trying the others forgets those that have gone too, so that the next count is right.
  for (const other of range(images.count)) await read(other);
  throw new Error(
    'Some original photos were moved or changed. Add them again for full size, or download again for previews.',
  );
}

/**
 * The photo at the largest size at hand, or at most `side` pixels. Unless `gps`, it is drawn afresh, which leaves the
 * camera's records behind.
 */
export async function photoFile(
  parts: PhotoFileParts,
  image: number,
  gps: boolean,
  side?: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const { images, machine } = parts;
  const blob = (await originalOf(parts, image)) ?? (await images.picture(image)).blob;
  const whole = wholeBox(images.describe(image));
  const file = gps && !side ? blob : await machine.cutOut({ blob, covers: whole }, whole, side);
  return new Uint8Array(await file.arrayBuffer());
}
