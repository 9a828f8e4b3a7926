import { isRounded } from '../../../formats/object-table.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import { objectId } from '../../../storage/object-ids.ts';
import type { Sort } from '../parts.ts';

export { objectId } from '../../../storage/object-ids.ts';
export { objectFinder, type FindObject } from './object-finder.ts';

/** The id by which EcoTaxa may know an object: one that came with it, intact, and that no other object came with. */
export function outsideId({ id, qualifiedId, path }: ImportedFile): string | undefined {
  const isLaterPage = /#\d+$/.test(path);
  return !id || qualifiedId || isLaterPage || isRounded(id) ? undefined : id;
}

/**
 * Gives a function that tells whether a table's row is only a further image of an object that an earlier row found.
 * Rows that repeat an id for different objects are not.
 */
export function repeatSpotter(): (id: string, rank: string, file?: ImportedFile) => boolean {
  const ranks = new Map<string, string>();
  const found = new Set<ImportedFile>();
  return (id, rank, file) => {
    if (!id) return false;
    const hasOtherRank = (ranks.get(id) ?? rank) !== rank;
    if (!file) return hasOtherRank;
    if (ranks.has(id) && (found.has(file) || (hasOtherRank && !file.id))) return true;
    if (!ranks.has(id)) ranks.set(id, rank);
    found.add(file);
    return false;
  };
}

/** One imported column, for each image. */
export async function columnByImage(
  { images, metadata }: Sort<'images' | 'metadata'>,
  name: string,
): Promise<(string | undefined)[]> {
  const column = await metadata.column(name);
  const cells = Array<string | undefined>(images.count).fill(undefined);
  for await (const files of images.files()) {
    for (const file of files) cells[file.image] ??= column.get(objectId(file));
  }
  return cells;
}
