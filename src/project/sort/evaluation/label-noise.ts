import { group } from 'd3-array';
import { writeCsv } from '../../../formats/csv.ts';
import { sampleRows, seededRandom } from '../../../math/random.ts';
import { assignLabels } from '../labels/assigning.ts';
import { findMislabelled, mislabelledQueue } from '../labels/mislabelled.ts';
import { objectId } from '../labels/objects.ts';
import type { Sort } from '../parts.ts';
import { truthFrom } from './comparing.ts';

/** A changed image gets any other label alike (`uniform`), or that of a random image, so mostly a large one. */
export type Noise = 'uniform' | 'proportional';

/** Labels the images by their folders, a share of them wrongly, and searches for those. Gives their places in the queue. */
export async function findPlantedMistakes(
  parts: Sort<'images' | 'journal' | 'features' | 'machine' | 'settings' | 'jobs'>,
  share: number,
  noise: Noise,
) {
  const truth = await truthFrom(parts, 'folders');
  const labelled = [...parts.images.inKeyOrder((image) => !!truth[image])];
  const everyLabel = labelled.map((image) => truth[image]!);
  const distinct = [...new Set(everyLabel)];
  if (distinct.length < 2)
    throw new Error('Folder names are taken as the truth, so there must be two folders or more.');

  const pool = noise === 'uniform' ? distinct : everyLabel;
  const random = seededRandom(parts.settings.current.seed);
  const changed = sampleRows(labelled.length, Math.round(share * labelled.length), random).map((i) => labelled[i]);
  const given = [...truth];
  for (const image of changed) {
    while (given[image] === truth[image]) given[image] = pool[Math.floor(random() * pool.length)];
  }
  const byLabel = group(labelled, (image) => given[image]!);
  const lists = Array.from(byLabel, ([label, images]) => ({ names: [label], images }));
  await parts.journal.decide((state) => ({ verb: 'adopt', clicks: 0, changes: assignLabels(state, lists) }));

  findMislabelled(parts);
  await parts.jobs.finished('doubt');
  const queue = mislabelledQueue(parts)!;
  const ids = new Map((await parts.images.allFiles()).map((file) => [file.image, objectId(file)]));
  const rows = queue.map(({ image, suggested }) => [ids.get(image)!, given[image]!, suggested, truth[image]!]);
  return {
    files: { 'queue.csv': await writeCsv(['object_id', 'label', 'suggested', 'folder'], [rows], 'program') },
    changed: changed.length,
    queued: queue.length,
    places: queue.flatMap(({ image }, place) => (given[image] === truth[image] ? [] : [place])),
  };
}
