import { group } from 'd3-array';
import { readCatalogue } from '../../../formats/catalogue-table.ts';
import type { TableFile } from '../../../formats/table-rows.ts';
import type { MatchChange } from '../../../matching/decisions.ts';
import { foldersByImage } from '../../core/folders.ts';
import { checkedName } from '../../core/names.ts';
import { photoName, type Crop } from '../crops/crop.ts';
import { useRows, type TableReport } from '../exchange/photo-rows.ts';
import { decideFromTable } from '../exchange/table-decision.ts';
import type { Match } from '../parts.ts';

type KnownParts = Match<'crops' | 'images' | 'journal'>;

/** Ids, names, dates, places and grades from a table, in one step that can be undone. */
export async function importCatalogue(parts: KnownParts, file: TableFile, overrules = true): Promise<TableReport> {
  const crops = parts.crops.byImage();
  const changes: MatchChange[] = [];
  const ids = new Map<number, string>();
  const problems = await useRows(parts.images, await readCatalogue(file), ({ read }, [{ image }]) => {
    const { individual, name, facts, about, grades } = read();
    const [{ id: crop }, ...others] = crops.get(image)!;
    if (individual && others.length > 0)
      throw new Error('the photo has several crops, so it is not clear which animal this is');
    const earlier = ids.get(image) ?? '';
    if (individual && earlier && earlier !== individual) throw new Error(`an earlier row says that it is ${earlier}`);
    const own: MatchChange[] = [
      { kind: 'facts', photo: photoName(parts.images, image), facts },
      { kind: 'about', crop, about },
      { kind: 'grade', crop, grades },
    ];
    if (individual) own.push({ kind: 'known', crop, id: checkedName(individual) });
    if (name) own.push({ kind: 'name', crop, name: checkedName(name) });
    changes.push(...own);
    ids.set(image, individual || earlier);
  });
  problems.push(...(await decideFromTable(parts, 'catalogue', changes, overrules)));
  return { photos: ids.size, problems };
}

/** By folder, the crops that are alone in their photo and have no id yet. */
async function uncatalogued(parts: KnownParts): Promise<Map<string, Crop[]>> {
  const folders = await foldersByImage(parts);
  const { known } = parts.journal.state.numbering;
  const alone = [...parts.crops.byImage().values()].filter(({ length }) => length === 1).flat();
  const open = alone.filter(({ id, image }) => folders[image] && !known.has(id));
  return group(open, ({ image }) => folders[image]!);
}

export async function listFolders(parts: KnownParts): Promise<{ name: string; images: number }[]> {
  const folders = Array.from(await uncatalogued(parts), ([name, { length }]) => ({ name, images: length }));
  return folders.sort((a, b) => a.name.localeCompare(b.name));
}

/** Each of these folders holds one known individual, and is named by its id. */
export function adoptFolders(parts: KnownParts, names: string[]): Promise<void> {
  return parts.journal.decide(async () => {
    const crops = await uncatalogued(parts);
    return {
      verb: 'catalogue',
      changes: names.flatMap((id) =>
        (crops.get(id) ?? []).map((crop): MatchChange => ({ kind: 'known', crop: crop.id, id })),
      ),
    };
  });
}
