import { readCatalogue } from '../../../formats/catalogue-table.ts';
import type { TableFile } from '../../../formats/table-rows.ts';
import type { MatchChange } from '../../../matching/decisions.ts';
import { group } from 'd3-array';
import { foldersByImage } from '../../core/folders.ts';
import { checkedName } from '../../core/names.ts';
import type { MatchProject } from '../match-project.ts';
import { photoName } from '../crops/photos.ts';
import { useRows, type TableReport } from '../exchange/tables.ts';

const cropsByImage = ({ crops }: MatchProject) => group(crops.values(), ({ image }) => image);

/** Ids, names, dates, places and grades from a table, in one step that can be undone. */
export async function importCatalogue(project: MatchProject, file: TableFile): Promise<TableReport> {
  const crops = cropsByImage(project);
  const [changes, ids] = [[] as MatchChange[], new Map<number, string>()];
  const problems = await useRows(project, await readCatalogue(file), ({ read }, [{ image }]) => {
    const { individual, name, facts, about, grades } = read();
    const [{ id: crop }, ...others] = crops.get(image)!;
    if (individual && others.length > 0)
      throw new Error('the photo has several crops, so it is not clear which animal this is');
    if (individual && (ids.get(image) || individual) !== individual)
      throw new Error(`an earlier row says that it is ${ids.get(image)}`);
    const own: MatchChange[] = [
      { kind: 'facts', photo: photoName(project, image), facts },
      { kind: 'about', crop, about },
      { kind: 'grade', crop, grades },
    ];
    if (individual) own.push({ kind: 'known', crop, id: checkedName(individual) });
    if (name) own.push({ kind: 'name', crop, name: checkedName(name) });
    changes.push(...own);
    ids.set(image, individual || (ids.get(image) ?? ''));
  });
  await project.journal.decide(() => ({ verb: 'catalogue', changes }));
  return { photos: ids.size, problems };
}

/** By folder, the crops that are alone in their photo and have no id yet. */
async function uncatalogued(project: MatchProject): Promise<Map<string, string[]>> {
  const folders = await foldersByImage(project);
  const crops = [...cropsByImage(project).values()].flatMap((own) =>
    own.length === 1 && folders[own[0].image] ? own : [],
  );
  const open = crops.filter(({ id }) => !project.journal.state.numbering.known.has(id));
  return new Map(
    Array.from(
      group(open, ({ image }) => folders[image]!),
      ([name, own]) => [name, own.map(({ id }) => id)],
    ),
  );
}

export async function listFolders(project: MatchProject): Promise<{ name: string; images: number }[]> {
  return Array.from(await uncatalogued(project), ([name, { length }]) => ({ name, images: length })).sort((a, b) =>
    a.name.localeCompare(b.name),
  );
}

/** Each of these folders holds one known individual, and is named by its id. */
export function adoptFolders(project: MatchProject, names: string[]): Promise<void> {
  return project.journal.decide(async () => {
    const crops = await uncatalogued(project);
    return {
      verb: 'catalogue',
      changes: names.flatMap((id) => (crops.get(id) ?? []).map((crop): MatchChange => ({ kind: 'known', crop, id }))),
    };
  });
}
