import { countColumns, pixelSizes } from '../counts/measures.ts';
import type { Sort } from '../parts.ts';
import { objectId } from './objects.ts';

export interface Evidence {
  /** All that the imported tables say of the object, by column. */
  cells: Map<string, string>;
  /** The side of one of the image's pixels in millimetres, if that is known. */
  pixel?: number;
}

async function idOf({ images }: Sort<'images'>, image: number): Promise<string> {
  return objectId(await images.origin(image));
}

/** For each image, its cells in those columns. */
export async function captions(
  parts: Sort<'images' | 'metadata'>,
  shown: number[],
  columns: string[],
): Promise<string[][]> {
  const ids: string[] = [];
  for (const image of shown) ids.push(await idOf(parts, image));
  const rows = await parts.metadata.rows(ids, columns);
  return rows.map((row) => columns.map((name) => row.get(name) ?? ''));
}

export async function evidence(parts: Sort<'images' | 'metadata' | 'settings'>, image: number): Promise<Evidence> {
  const id = await idOf(parts, image);
  const [cells] = await parts.metadata.rows([id], await parts.metadata.names());
  // The pixel size is found as for the counts, but from this one row, since a whole column can take seconds to read.
  const column = (name: string) => Promise.resolve(new Map(cells.has(name) ? [[id, cells.get(name)!]] : []));
  const [pixel] = await pixelSizes({ metadata: { column } }, [id], (await countColumns(parts)).pixel);
  return { cells, pixel: Number.isFinite(pixel) && pixel > 0 ? pixel : undefined };
}
