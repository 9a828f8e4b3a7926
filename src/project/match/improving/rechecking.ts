import { uniqBy } from 'es-toolkit';
import type { MatchOptions } from '../../../matching/methods.ts';
import { recheck, withFacing } from '../../../matching/proposing.ts';
import type { Looker } from '../../../matching/two-animals.ts';
import type { Job } from '../../core/jobs.ts';
import { boxSignature, type Crop } from '../crops/crop.ts';
import { FILES, lookerAt } from '../crops/finding.ts';
import type { Match } from '../parts.ts';
import { SURE_SCORE } from './sure-pairs.ts';

// A large drop is matched with the student's boxes, so that review can start soon. The teacher checks them afterwards.

export type RecheckingParts = Match<'crops' | 'finder' | 'images' | 'machine' | 'rankings'>;

/** The crops that have the student's mask, with the key of that finding. */
function unchecked({ crops, finder }: Match<'crops' | 'finder'>): { key: string; crop: Crop }[] {
  const tasks = crops.active().flatMap((crop) => {
    const keys = [crop.photo, boxSignature(crop.photo, crop.box)];
    const key = keys.find((candidate) => crop.mask && finder.findings.get(candidate)?.mask === crop.mask);
    return key && finder.findings.get(key)!.by === 'student' && !finder.waiting.has(key) ? { key, crop } : [];
  });
  return uniqBy(tasks, ({ key }) => key);
}

/** The findings wait until they have been searched with. */
export async function recheckBoxes(parts: RecheckingParts, options: MatchOptions, job: Job): Promise<void> {
  const { images, machine, finder } = parts;
  const tasks = unchecked(parts);
  const trained = await finder.trained();
  if (tasks.length === 0 || !trained || !(await machine.canLoad(FILES.teacher))) return;
  const { pairs } = await parts.rankings.rankedPairs(options);
  const matched = new Set(pairs.scoringAtLeast(SURE_SCORE).flatMap(({ a, b }) => [a.id, b.id]));
  job.describe('Checking the boxes');
  const network = await machine.openNetwork(FILES.teacher, 'finder12');
  try {
    await job.each(tasks, 2 * machine.threads, async ({ key, crop: { id, image, photo, box, detailed } }) => {
      // The full-resolution pixels are stored for this very box, and the original may be out of reach.
      const mayMove = key === photo && !detailed;
      const teacher = lookerAt(parts, image, network, trained.teacher);
      const check = (look: Looker) => recheck(images.describe(image), box, look, mayMove);
      await finder.addWaiting(key, { ...(await withFacing(trained, teacher, check)), isMatched: matched.has(id) });
    });
  } finally {
    network.stop();
  }
}
