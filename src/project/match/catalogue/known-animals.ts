import { group } from 'd3-array';
import { enrol } from '../../../matching/record/describing.ts';
import type { Draft } from '../../../matching/record/draft.ts';
import { foldedId } from '../../../matching/record/ids.ts';
import { assignDirectly } from '../../../matching/record/membership.ts';
import { foldersByImage } from '../../core/folders.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';
import { amend, type AmendParts } from './amending.ts';

type KnownParts = AmendParts & Match<'images'>;

/** Puts a crop under an id of the curator's. */
function catalogueAs(draft: Draft, crop: string, id: string): void {
  const entry = draft.entryWithId(id);
  const isKnown = entry && draft.individual(entry.key).known.some((known) => foldedId(known) === foldedId(id));
  if (!isKnown && draft.ids.given.has(foldedId(id)))
    throw new Error(`Baleen gave the id ${id} to other photos. Leave out that folder, and assign its photos by hand.`);
  assignDirectly(draft, crop, entry?.key ?? enrol(draft, id));
}

/** By folder, the crops that are alone in their photo and belong to no individual. */
async function uncatalogued(parts: KnownParts): Promise<Map<string, Crop[]>> {
  const folders = await foldersByImage(parts);
  const { assignments } = parts.journal.state.register;
  const alone = [...parts.crops.byImage().values()].filter(({ length }) => length === 1).flat();
  const open = alone.filter(({ id, image }) => folders[image] && !assignments.has(id));
  return group(open, ({ image }) => folders[image]!);
}

export async function listFolders(parts: KnownParts): Promise<{ name: string; images: number }[]> {
  const folders = Array.from(await uncatalogued(parts), ([name, { length }]) => ({ name, images: length }));
  return folders.sort((a, b) => a.name.localeCompare(b.name));
}

/** Each of these folders holds one known individual, and is named by its id. */
export function adoptFolders(parts: KnownParts, names: string[]): Promise<void> {
  return amend(parts, 'catalogue', async (draft) => {
    const crops = await uncatalogued(parts);
    for (const id of names) for (const crop of crops.get(id) ?? []) catalogueAs(draft, crop.id, id);
  });
}
