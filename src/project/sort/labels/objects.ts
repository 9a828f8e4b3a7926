import { group } from 'd3-array';
import type { ImportedFile } from '../../../storage/image-store.ts';
import { pathFinder } from '../../import/path-finder.ts';
import type { SortProject } from '../sort-project.ts';

export const objectId = ({ id, path }: ImportedFile): string => id ?? path;

/** Finds an object's files by its id, or else by path or file name. It throws if several images fit. */
export async function objectFinder({ images }: SortProject) {
  const files = await images.allFiles();
  const named = group(
    files.filter(({ id }) => id),
    objectId,
  );
  const byPath = {
    any: pathFinder(files, true),
    unnamed: pathFinder(
      files.filter(({ id }) => !id),
      true,
    ),
  };
  /** With `ownId`, an image that has another id is another object, whatever its file is called. */
  return (id: string, paths: string[] = [], ownId = false): ImportedFile[] => {
    let found = named.get(id) ?? [];
    for (const name of [...paths, id]) if (found.length === 0 && name) found = byPath[ownId ? 'unnamed' : 'any'](name);
    if (found.some(({ image }) => image !== found[0].image))
      throw new Error(`“${id || paths.at(-1)}” fits several images, so give its folder too.`);
    return found;
  };
}

/** One imported column, for each image. */
export async function columnByImage(project: SortProject, name: string): Promise<(string | undefined)[]> {
  const column = await project.metadata.column(name);
  const cells = Array<string | undefined>(project.images.count).fill(undefined);
  for await (const files of project.images.files())
    for (const file of files) cells[file.image] ??= column.get(objectId(file));
  return cells;
}
