import { group } from 'd3-array';
import { readCatalogue } from '../../../formats/catalogue-table.ts';
import type { TableFile } from '../../../formats/table-rows.ts';
import type { MatchChange } from '../../../matching/decisions.ts';
import { describe, enrol } from '../../../matching/record/describing.ts';
import type { Draft } from '../../../matching/record/draft.ts';
import { assignDirectly } from '../../../matching/record/membership.ts';
import { onlyUndecided } from '../../../matching/undecided.ts';
import { foldersByImage } from '../../core/folders.ts';
import { checkedName } from '../../core/names.ts';
import { photoName, type Crop } from '../crops/crop.ts';
import { useRows, type TableReport } from '../exchange/photo-rows.ts';
import type { Match } from '../parts.ts';
import { amend, type AmendParts } from './amending.ts';

type KnownParts = AmendParts & Match<'images'>;

/** Puts a crop under an id of the curator's, and returns that individual's key. */
function catalogueAs(draft: Draft, crop: string, id: string): string {
  const key = draft.entryWithId(id)?.key ?? enrol(draft, id);
  assignDirectly(draft, crop, key);
  return key;
}

/** Ids, names, dates, places and grades from a table, in one step that can be undone. */
export async function importCatalogue(parts: KnownParts, file: TableFile, overrules = true): Promise<TableReport> {
  const rows = await readCatalogue(file);
  return amend(parts, 'catalogue', async (draft) => {
    const crops = parts.crops.byImage();
    const ids = new Map<number, string>();
    const stated: MatchChange[] = [];
    const problems = await useRows(parts.images, rows, ({ read }, [{ image }]) => {
      const { individual, name, facts, about, grades } = read();
      const [{ id: crop }, ...others] = crops.get(image)!;
      if (individual && others.length > 0)
        throw new Error('the photo has several crops, so it is not clear which animal this is');
      const earlier = ids.get(image) ?? '';
      if (individual && earlier && earlier !== individual) throw new Error(`an earlier row says that it is ${earlier}`);
      if (individual && (overrules || !draft.individualOf(crop))) {
        const key = catalogueAs(draft, crop, checkedName(individual));
        describe(draft, key, name ? { ...about, name: checkedName(name) } : about);
      }
      stated.push({ kind: 'facts', photo: photoName(parts.images, image), facts }, { kind: 'grade', crop, grades });
      ids.set(image, individual || earlier);
    });
    const earlier = overrules ? [] : parts.journal.history.standing().flatMap(({ changes }) => changes);
    for (const change of onlyUndecided(stated, earlier).changes) draft.add(change);
    return { photos: ids.size, problems };
  });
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
