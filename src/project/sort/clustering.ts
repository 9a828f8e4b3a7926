import { nanoid } from 'nanoid';
import type { Compute } from '../../math/compute.ts';
import { kmeans } from '../../math/kmeans.ts';
import { takeRows, type Matrix } from '../../math/matrix.ts';
import { seededRandom } from '../../math/random.ts';
import { clusterSettings, type ClusterSettings } from '../../sorting/schedule.ts';
import { shrink } from '../../sorting/shrunken.ts';
import { UNSORTED } from '../../sorting/state.ts';
import type { Job } from '../jobs.ts';
import type { SortProject } from './sort-project.ts';

/** The embedded images that no cluster holds. */
export function countClusterable({ images, space, journal: { state } }: SortProject): number {
  if (space.count === images.count) return images.count - state.sorted;
  return state.imagesOf(UNSORTED).filter((image) => space.has(image)).length;
}

/** What the next round would use, given the settings that the person fixed. */
export function nextClusterSettings(project: SortProject, chosen: Partial<ClusterSettings> = {}): ClusterSettings {
  return clusterSettings(countClusterable(project), project.journal.state.rounds.length, chosen);
}

export async function shrunkenKmeans(
  compute: Compute,
  points: Matrix,
  settings: ClusterSettings,
  seed: number,
  job?: Job,
): Promise<number[][]> {
  const onProgress = (share: number) => job?.report(Math.round(100 * share), 100);
  const options = { ...settings, random: seededRandom(seed), signal: job?.signal, onProgress };
  return shrink(await kmeans(compute, points, options), settings);
}

/** Proposes candidate clusters among the unsorted images, in place of any that were waiting. */
export async function cluster(project: SortProject, chosen: Partial<ClusterSettings> = {}): Promise<void> {
  const { images, journal, space, jobs } = project;
  if (countClusterable(project) === 0) throw new Error('There are no unsorted images ready to cluster.');
  const settings = nextClusterSettings(project, chosen);

  await jobs.runOnce('cluster', async (job) => {
    const unsorted = images.inKeyOrder((image) => space.has(image) && journal.state.owners[image] === UNSORTED);
    const points = takeRows(await space.vectors(), unsorted);
    const seed = project.settings.seed + journal.state.rounds.length;
    const cores = await shrunkenKmeans(await project.machine.compute(), points, settings, seed, job);

    const round = nanoid();
    const candidates = cores.map((core) => Uint32Array.from(core, (position) => unsorted[position]));
    await project.database.write(['candidates'], (writing) => [
      writing.objectStore('candidates').put(candidates, round),
    ]);
    await journal.decide(() => ({ verb: 'cluster', clicks: 1, changes: [{ kind: 'propose', round }] }));
  });
}
