import { rollup } from 'd3-array';
import type { ImageStore, ImportedFile } from '../../../../storage/image-store.ts';
import type { Origin } from '../../../../storage/schema.ts';
import { pathFinder } from '../../../import/path-finder.ts';
import { folderPath } from '../../../import/queue.ts';
import { photoName } from '../../crops/crop.ts';

/** The copies of one photo, or none. Throws if the name fits several photos. */
export type FindPhoto = (name: string, photoKey?: string) => ImportedFile[];

const fileName = (path: string) => path.replace(/.*[/\\]/, '').toLowerCase();

/** `names` are all those in the table, and `table` is where it lay. */
export async function photoFinder(images: ImageStore, names: string[], table?: Origin): Promise<FindPhoto> {
  const files = await images.allFiles();
  const inSameFolder = pathFinder(files, true);
  const anywhere = pathFinder(files, false);
  const namesakes = rollup(new Set(names), ({ length }) => length, fileName);

  return (name, photoKey) => {
    let found = inSameFolder(name);
    // Where the table itself tells two photos apart by their folders, the one that is here cannot stand for both.
    if (found.length === 0 && namesakes.get(fileName(name)) === 1) found = anywhere(name);
    const preferences: ((file: ImportedFile) => boolean)[] = [
      ({ image }) => photoName(images, image) === photoKey,
      ({ source }) => source === table?.source,
      ({ path }) => path === folderPath(table?.path ?? '') + name,
    ];
    const isOnePhoto = () => found.every(({ image }) => image === found[0].image);
    for (const isPreferred of preferences) {
      if (!isOnePhoto() && found.some(isPreferred)) found = found.filter(isPreferred);
    }
    if (!isOnePhoto()) throw new Error('several photos have that name, so give its folder too');
    return found;
  };
}
