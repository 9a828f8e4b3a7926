import type { ImageStore, ImportedFile } from '../../../storage/image-store.ts';
import { messageOf } from '../../core/jobs.ts';
import { pathFinder } from '../../import/path-finder.ts';

export interface TableReport {
  photos: number;
  /** A sentence for each row that could not be used. */
  problems: string[];
}

async function photoFinder(images: ImageStore): Promise<(name: string) => ImportedFile[]> {
  const find = pathFinder(await images.allFiles(), false);
  return (name) => {
    const found = find(name);
    if (found.length === 0) throw new Error('no photo has that name');
    if (found.some(({ image }) => image !== found[0].image))
      throw new Error('several photos have that name, so give its folder too');
    return found;
  };
}

/** Uses every row that can be, and throws only if none can. */
export async function useRows<Row extends { line: number; image: string }>(
  images: ImageStore,
  rows: Row[],
  use: (row: Row, files: ImportedFile[]) => void,
): Promise<string[]> {
  if (rows.length === 0) throw new Error('The table has a header but no rows.');
  const find = await photoFinder(images);
  const problems = rows.flatMap((row) => {
    try {
      use(row, find(row.image));
      return [];
    } catch (error) {
      const message = messageOf(error);
      return `Row ${row.line}, “${row.image}”: ${message[0].toLowerCase()}${message.slice(1)}.`;
    }
  });
  if (problems.length === rows.length) throw new Error(`No row of the table could be used. ${problems[0]}`);
  return problems;
}
