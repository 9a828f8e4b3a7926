import { uniqBy } from 'es-toolkit';
import { findsAnimals, type MatchOptions } from '../../../matching/methods.ts';
import { recheck } from '../../../matching/proposing.ts';
import type { Job } from '../../core/jobs.ts';
import { boxSignature, type Crop } from '../crops/crop.ts';
import { keepDetails, type DetailParts } from '../crops/details.ts';
import { FILES, lookerAt } from '../crops/finding.ts';
import type { Match } from '../parts.ts';
import { descriptorFor } from '../search/passes.ts';
import { Rankings } from '../search/rankings.ts';
import { searchAll, searchLearned, type SearchParts } from '../search/search-passes.ts';

// A large drop is matched with the student's boxes, so that review can start soon. The teacher checks them afterwards.

export type RecheckingParts = SearchParts & DetailParts & Match<'finder'>;

/** The crops that have the student's mask, with the key of that finding. */
function unchecked({ crops, finder }: Match<'crops' | 'finder'>): { key: string; crop: Crop }[] {
  const tasks = crops.active().flatMap((crop) => {
    const keys = [crop.photo, boxSignature(crop.photo, crop.box)];
    const key = keys.find((candidate) => crop.mask && finder.findings.get(candidate)?.mask === crop.mask);
    return key && finder.findings.get(key)!.by === 'student' && !finder.waiting.has(key) ? { key, crop } : [];
  });
  return uniqBy(tasks, ({ key }) => key);
}

async function recheckAll(parts: RecheckingParts, job: Job): Promise<void> {
  const { images, machine, finder } = parts;
  const tasks = unchecked(parts);
  const trained = await finder.trained();
  if (tasks.length === 0 || !trained || !(await machine.canLoad(FILES.teacher))) return;
  job.describe('Checking the boxes');
  const network = await machine.openNetwork(FILES.teacher, 'finder12');
  try {
    await job.each(tasks, 2 * machine.threads, async ({ key, crop: { image, photo, box, detailed } }) => {
      // The full-resolution pixels are stored for this very box, and the original may be out of reach.
      const mayMove = key === photo && !detailed;
      const teacher = lookerAt(parts, image, network, trained.teacher);
      await finder.addWaiting(key, await recheck(images.describe(image), box, teacher, mayMove));
    });
  } finally {
    network.stop();
  }
}

/** The new boxes come into use only once they have all been searched, so that there are pairs to review throughout. */
export async function recheckBoxes(parts: RecheckingParts, options: MatchOptions, job: Job): Promise<void> {
  const { finder, searches, journal, settings } = parts;
  if (!findsAnimals(options)) return;
  await recheckAll(parts, job);
  if (finder.waiting.size === 0) return;
  const crops = parts.crops.twin;
  const ahead = { ...parts, crops, rankings: new Rankings(crops, searches, journal, settings) };
  await searchAll(ahead, options, job);
  const descriptor = descriptorFor(settings.current, options);
  if (descriptor) await searchLearned(ahead, options, descriptor, job);
  await job.checkpoint();
  await finder.useWaiting();
  keepDetails(parts);
}
