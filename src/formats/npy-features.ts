import { copyMatrix, slabs } from '../math/slabs.ts';
import { FEATURE_ROWS, type FeatureRows } from './feature-rows.ts';
import { readVectors } from './npy.ts';
import { openObjectTable } from './object-table.ts';
import type { TableFile } from './table-rows.ts';
import { MissingColumns, tidyCell } from './table.ts';

const LARGEST_BYTES = 2e9;

/** A table with a column of ids, or else just one a line. */
async function readIds(file: TableFile): Promise<string[]> {
  try {
    const ids = [];
    const table = await openObjectTable(file);
    for await (const rows of table.batches()) ids.push(rows.map(({ cells }) => cells.id || cells.file));
    return ids.flat();
  } catch (error) {
    if (!(error instanceof MissingColumns)) throw error;
    return new TextDecoder(file.encoding)
      .decode(await file.blob.arrayBuffer())
      .split(/[\r\n]+/)
      .map(tidyCell)
      .filter(Boolean);
  }
}

export async function* readNpyFeatures(blob: Blob, idList?: TableFile): AsyncGenerator<FeatureRows> {
  if (!idList)
    throw new Error('An npy file needs its ids. Drop it together with a list such as ids.txt, one id a line.');
  if (blob.size > LARGEST_BYTES) throw new Error('The npy file is over the limit of 2 GB. HDF5 and Parquet have none.');
  const vectors = await readVectors(blob);
  const ids = await readIds(idList);
  if (ids.length !== vectors.rows)
    throw new Error(`It has ${vectors.rows} vectors, but ${idList.path} has ${ids.length} ids.`);
  for (const slab of slabs(vectors, FEATURE_ROWS))
    yield { ids: ids.slice(slab.first, slab.first + slab.rows), vectors: copyMatrix(slab) };
}
