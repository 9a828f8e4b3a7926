import { boundsOf, wholeBox } from '../../../math/box.ts';
import type { Match } from '../parts.ts';
import type { Crop } from './crop.ts';

export type DetailParts = Match<'crops' | 'images' | 'pixels' | 'journal' | 'jobs' | 'machine'>;

function lackingDetail({ crops, images, pixels, journal }: Match<'crops' | 'images' | 'pixels' | 'journal'>): Crop[] {
  return crops.list().filter(({ image, photo, detailed, proposed }) => {
    const hasBox = proposed || (journal.state.crops.get(photo) ?? []).length > 0;
    return hasBox && !detailed && images.describe(image).isPreview && pixels.hasOriginal(photo);
  });
}

/** Stores the full-resolution pixels under the crops of large photos, while their originals can be read. */
export function keepDetails(parts: DetailParts): void {
  const { images, pixels, jobs, machine } = parts;
  async function keepDetail(crop: Crop): Promise<void> {
    const blob = await pixels.originalOf(crop);
    if (!blob) return;
    const size = images.describe(crop.image);
    const detail = await machine.cutOut({ blob, covers: wholeBox(size) }, boundsOf(crop.box, size));
    await pixels.addDetail(crop, detail);
  }

  if (lackingDetail(parts).length === 0) return;
  jobs.start('crop', (job) => job.each(lackingDetail(parts), machine.threads, keepDetail));
}
