import { group } from 'd3-array';
import type { ImportedFile } from '../../../storage/image-store.ts';
import { pathFinder } from '../../import/path-finder.ts';
import type { Sort } from '../parts.ts';

export const objectId = ({ id, path }: ImportedFile): string => id ?? path;

/**
 * Finds an object's files by its id, or else by path or file name. It throws if several images fit. With `hasOwnId`, an
 * image that has another id is another object, whatever its file is called.
 */
export type FindObject = (id: string, paths?: string[], hasOwnId?: boolean) => ImportedFile[];

export async function objectFinder({ images }: Sort<'images'>): Promise<FindObject> {
  const files = await images.allFiles();
  const withId = files.filter(({ id }) => id);
  const withoutId = files.filter(({ id }) => !id);
  const byId = group(withId, objectId);
  const findAny = pathFinder(files, true);
  const findUnnamed = pathFinder(withoutId, true);

  return (id, paths = [], hasOwnId = false) => {
    const findPath = hasOwnId ? findUnnamed : findAny;
    let found = byId.get(id) ?? [];
    for (const name of [...paths, id]) {
      if (found.length === 0 && name) found = findPath(name);
    }
    if (found.some(({ image }) => image !== found[0].image))
      throw new Error(`“${id || paths.at(-1)}” fits several images, so give its folder too.`);
    return found;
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
