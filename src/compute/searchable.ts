import {
  noNeighbours,
  sliceDescriptors,
  takeDescriptors,
  type Descriptors,
  type Searchable,
} from '../math/neighbours.ts';
import { checkK, mergeNeighbours } from '../math/merge-neighbours.ts';

/** A run of the rows, with every cell cut down to the part that lies in it. */
export interface Part {
  /** For each query, k pairs of (row in this part, squared distance), nearest first and filled with -1. */
  nearest(queries: Descriptors, k: number, probes: Int32Array<ArrayBuffer>): Promise<Int32Array>;
  release(): void;
}

export type LoadPart = (points: Descriptors, cellStarts: Uint32Array<ArrayBuffer>) => Promise<Part>;

/** What both paths share: the rows are cut into parts, each is searched alone, and the answers are merged. */
export async function searchInParts(
  points: Descriptors,
  cellStarts: Uint32Array = Uint32Array.of(0, points.rows),
  order: Uint32Array | undefined,
  partRows: number,
  load: LoadPart,
): Promise<Searchable> {
  if (points.columns % 4 !== 0 || points.columns > 1024)
    throw new Error(`Descriptors cannot have ${points.columns} values.`);
  const parts: Part[] = [];
  const release = () => parts.splice(0).forEach((part) => part.release());
  try {
    for (let first = 0; first < points.rows; first += partRows) {
      const end = first + partRows;
      const part = order ? takeDescriptors(points, order.subarray(first, end)) : sliceDescriptors(points, first, end);
      const starts = Uint32Array.from(cellStarts, (start) => Math.max(0, Math.min(part.rows, start - first)));
      parts.push(await load(part, starts));
    }
  } catch (error) {
    release();
    throw error;
  }

  const { columns } = points;
  return {
    release,
    async nearest(queries, k, probes = new Int32Array(queries.rows)) {
      checkK(k);
      if (queries.columns !== columns) throw new Error(`Queries of length ${queries.columns} do not fit ${columns}.`);
      if (queries.rows === 0) return noNeighbours(0, k);
      const found = parts.map(async (part, i) => ({
        first: i * partRows,
        pairs: await part.nearest(queries, k, probes),
      }));
      return mergeNeighbours(await Promise.all(found), queries.rows, k);
    },
  };
}
