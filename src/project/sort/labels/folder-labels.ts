import { UNSORTED } from '../../../sorting/state.ts';
import { foldersOf } from '../../core/folders.ts';
import type { Sort } from '../parts.ts';
import { assignLabels } from './assigning.ts';

type Parts = Sort<'images' | 'journal'>;

async function unsortedByFolder(parts: Parts): Promise<Map<string, number[]>> {
  const { names, indices } = await foldersOf(parts);
  const { owners } = parts.journal.state;
  const lists = names.map((): number[] => []);
  for (let image = 0; image < indices.length; image++) {
    if (owners[image] === UNSORTED) lists[indices[image]].push(image);
  }
  return new Map(names.flatMap((name, index) => (name && lists[index].length > 0 ? [[name, lists[index]]] : [])));
}

export async function listFolders(parts: Parts): Promise<{ name: string; images: number }[]> {
  const folders = Array.from(await unsortedByFolder(parts), ([name, images]) => ({ name, images: images.length }));
  return folders.sort((a, b) => a.name.localeCompare(b.name));
}

/** Gives each folder's unsorted images to the cluster of that name, made if need be, in one step that can be undone. */
export function adoptFolders(parts: Parts, names: string[]): Promise<void> {
  return parts.journal.decide(async (state) => {
    const byFolder = await unsortedByFolder(parts);
    const byName = new Map(Array.from(state.clusters.values(), (cluster) => [cluster.name, cluster]));
    const given = names.flatMap((name) => {
      const known = byName.get(name);
      const label = known ? state.titleOf(known) : name;
      const images = (byFolder.get(name) ?? []).filter((image) => !state.labels.rejects(label, image));
      return images.length > 0 ? { names: [label], images } : [];
    });
    return { verb: 'adopt', clicks: 1, changes: assignLabels(state, given) };
  });
}
