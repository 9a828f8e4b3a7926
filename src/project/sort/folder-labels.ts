import { group } from 'd3-array';
import { UNSORTED } from '../../sorting/state.ts';
import { LONGEST_NAME } from '../names.ts';
import { labelling } from './labelling.ts';
import type { SortProject } from './sort-project.ts';

/** The folder that directly holds a file, or nothing at the top of the input. */
export function folderOf(path: string): string {
  return (path.split('/').at(-2) ?? '')
    .replace(/\.zip$/i, '')
    .trim()
    .slice(0, LONGEST_NAME);
}

/** An image with copies in two folders belongs to neither, and has the empty name. */
export async function foldersByImage({ images }: SortProject): Promise<(string | undefined)[]> {
  const folders: (string | undefined)[] = [];
  for await (const files of images.files()) {
    for (const { image, path } of files) {
      const folder = folderOf(path);
      if (folder) folders[image] = (folders[image] ?? folder) === folder ? folder : '';
    }
  }
  return folders;
}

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
