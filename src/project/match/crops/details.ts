import { boundsOf, wholeBox } from '../../../math/box.ts';
import type { Source } from '../../core/machine.ts';
import { boxSignature, type Crop, type MatchProject } from '../match-project.ts';

// A large photo is stored as a preview. While its original is linked, the pixels under its crops are stored in full.

/** The original, if the photo is stored as a preview and its file can still be read. */
export async function originalOf(
  project: MatchProject,
  { image, photo }: Pick<Crop, 'image' | 'photo'>,
): Promise<Blob | undefined> {
  if (!project.images.describe(image).isPreview) return;
  const bytes = await project.originals
    .get(photo)?.()
    .catch(() => void project.originals.delete(photo));
  return bytes && new Blob([bytes]);
}

/** The best stored pixels for a crop. */
export async function sourceOf(
  { images, database }: MatchProject,
  { image, photo, box, detailed }: Crop,
): Promise<Source> {
  const size = images.describe(image);
  const [blob] = detailed ? await database.getMany('details', [boxSignature(photo, box)]) : [];
  return blob
    ? { blob, covers: boundsOf(box, size) }
    : { blob: (await images.picture(image)).blob, covers: wholeBox(size) };
}

function lackingDetail({ crops, images, originals, journal }: MatchProject): Crop[] {
  return [...crops.values()].filter(
    ({ image, photo, detailed, proposed }) =>
      images.describe(image).isPreview &&
      (proposed || journal.state.crops.get(photo)?.length) &&
      originals.has(photo) &&
      !detailed,
  );
}

export function keepDetails(project: MatchProject): void {
  if (lackingDetail(project).length === 0) return;
  project.jobs.start('crop', async (job) => {
    await job.each(lackingDetail(project), project.machine.threads, async (crop) => {
      const blob = await originalOf(project, crop);
      if (!blob) return;
      const size = project.images.describe(crop.image);
      const detail = await project.machine.cutOut({ blob, covers: wholeBox(size) }, boundsOf(crop.box, size));
      const signature = boxSignature(crop.photo, crop.box);
      await project.database.write(['details'], (writing) => [writing.objectStore('details').put(detail, signature)]);
      project.details.add(signature);
    });
  });
}
