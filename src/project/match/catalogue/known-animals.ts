import { group } from 'd3-array';
import { isPlaceholder } from '../../../formats/blanks.ts';
import { SAYS_NOTHING } from '../../../formats/catalogue-table.ts';
import { foldersByImage } from '../../core/folders.ts';
import { photoName } from '../crops/crop.ts';
import { applyRows, type ApplyingParts } from '../exchange/tables/applying.ts';
import type { TableRow } from '../exchange/tables/plan.ts';
import type { TableReport } from '../exchange/tables/report.ts';
import { TableIds } from '../exchange/tables/table-ids.ts';
import type { Match } from '../parts.ts';
import { newDraft } from './amending.ts';

type KnownParts = ApplyingParts & Match<'identities'>;

/** Such as “unknown”, or “(no match yet)” in Baleen's own export. Their photos are not one animal. */
const holdsUnknowns = (folder: string) => isPlaceholder(folder) || /^\(.*\)$/.test(folder);

/** By folder, the photos in which no animal has an id of the curator's, or the folder's own, yet. */
async function uncatalogued(parts: KnownParts): Promise<Map<string, number[]>> {
  const folders = await foldersByImage(parts);
  const { graph } = parts.identities;
  const open = [...parts.crops.byImage()].flatMap(([image, crops]) => {
    const folder = folders[image];
    if (!folder || holdsUnknowns(folder)) return [];
    const individuals = crops.flatMap(({ id }) => graph.individualOf(id) ?? []);
    return individuals.some(({ id, aliases, known }) => known.length > 0 || [id, ...aliases].includes(folder))
      ? []
      : image;
  });
  return group(open, (image) => folders[image]!);
}

export async function listFolders(parts: KnownParts): Promise<{ name: string; images: number }[]> {
  const folders = Array.from(await uncatalogued(parts), ([name, { length }]) => ({ name, images: length }));
  return folders.sort((a, b) => a.name.localeCompare(b.name));
}

/** Each of these folders holds one known individual, and is named by its id. They count as a table that says so. */
export async function adoptFolders(parts: KnownParts, names: string[]): Promise<TableReport> {
  const byFolder = await uncatalogued(parts);
  const origins = await parts.origins.all();
  const crops = parts.crops.byImage();
  const rows = names.flatMap((individual) =>
    (byFolder.get(individual) ?? []).map((image): TableRow => {
      const photos = [{ image, photo: photoName(parts.images, image) }];
      return { ...SAYS_NOTHING, individual, photos, name: origins[image].path, sheet: '', line: 0 };
    }),
  );
  const ids = new TableIds(parts, newDraft(parts), rows);
  const taken = names.find((name) => ids.isAnothers(name));
  if (taken)
    throw new Error(
      `Baleen gave the id ${taken} to other photos. Leave out that folder, and assign its photos by hand.`,
    );

  const ready = rows.filter(({ photos }) => crops.get(photos[0].image)!.length === 1);
  const { plan, failed } = await applyRows(parts, { ready, waiting: [], partial: new Set() }, { arrival: 'chosen' });
  const problems = rows.flatMap((row) => {
    const isCrowded = crops.get(row.photos[0].image)!.length > 1;
    const reason = isCrowded
      ? `it shows several animals. Open the one that is ${row.individual} in the catalogue, and assign it`
      : failed.get(row);
    return reason ? `“${row.name}”: ${reason}.` : [];
  });
  const photos = rows.length - problems.length;
  for (const [image, folder] of (await foldersByImage(parts)).entries())
    if (folder === '') problems.push(`“${origins[image].path}”: it has copies in several folders.`);
  return { photos, problems, notes: plan.notes.length > 0 ? plan.notes : undefined };
}
