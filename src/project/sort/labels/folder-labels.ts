import { group } from 'd3-array';
import { UNSORTED } from '../../../sorting/state.ts';
import { foldersByImage } from '../../core/folders.ts';
import { labelling } from './assigning.ts';
import type { SortProject } from '../sort-project.ts';

async function unsortedByFolder(project: SortProject): Promise<Map<string, number[]>> {
  const folders = await foldersByImage(project);
  const unsorted = project.journal.state.imagesOf(UNSORTED).filter((image) => folders[image]);
  return group(unsorted, (image) => folders[image]!);
}

export async function listFolders(project: SortProject): Promise<{ name: string; images: number }[]> {
  return Array.from(await unsortedByFolder(project), ([name, { length }]) => ({ name, images: length })).sort((a, b) =>
    a.name.localeCompare(b.name),
  );
}

/** Gives each folder's unsorted images to the cluster of that name, made if need be, in one step that can be undone. */
export function adoptFolders(project: SortProject, names: string[]): Promise<void> {
  return project.journal.decide(async (state) => {
    const groups = await unsortedByFolder(project);
    const named = new Map(Array.from(state.clusters.values(), (cluster) => [cluster.name, cluster]));
    const given = names.map((name) => {
      const known = named.get(name);
      const images = (groups.get(name) ?? []).filter((image) => !known?.rejected.has(image));
      return { names: [known ? state.titleOf(known) : name], images };
    });
    const changes = labelling(
      state,
      given.filter(({ images }) => images.length > 0),
    );
    return { verb: 'adopt', clicks: 1, changes };
  });
}
