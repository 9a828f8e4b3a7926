import { range } from 'd3-array';
import {
  noNeighbours,
  sliceDescriptors,
  takeDescriptors,
  type Descriptors,
  type Neighbours,
  type Searchable,
} from '../math/neighbours.ts';
import { checkK, mergeInto, mergeNeighbours } from '../math/merge-neighbours.ts';
import { Pile } from '../math/pile.ts';

/** A run of the rows, with every cell cut down to the part that lies in it. */
export interface Part {
  /**
   * For each query, k pairs of (row in this part, squared distance), nearest first and filled with row -1. Rows farther
   * than a query's limit may be left out, and a limit of -1 is none.
   */
  nearest(queries: Descriptors, k: number, probes: Int32Array<ArrayBuffer>, limits?: Int32Array): Promise<Int32Array>;
  release(): void;
}

export type LoadPart = (points: Descriptors, cellStarts: Uint32Array<ArrayBuffer>) => Promise<Part>;

interface HeldPart {
  first: number;
  starts: Uint32Array;
  part: Part;
}

const holds = ({ starts }: HeldPart, cell: number) => starts[cell] < starts[cell + 1];

/**
 * A query goes first to the part that holds its first cell. What it finds there spares the other parts most of their
 * work, and a part that holds none of its cells is not asked.
 */
async function nearestInTurn(
  parts: HeldPart[],
  queries: Descriptors,
  k: number,
  probes: Int32Array,
): Promise<Neighbours> {
  const found = noNeighbours(queries.rows, k);
  const width = probes.length / queries.rows;
  const probesOf = (query: number) => probes.subarray(width * query, width * (query + 1));
  const limitOf = (query: number) => (found.rows[k * (query + 1) - 1] < 0 ? -1 : found.distances[k * (query + 1) - 1]);

  async function ask({ first, part }: HeldPart, asking: number[]): Promise<void> {
    if (asking.length === 0) return;
    const cells = new Int32Array(width * asking.length);
    asking.forEach((query, place) => cells.set(probesOf(query), width * place));
    const pairs = await part.nearest(takeDescriptors(queries, asking), k, cells, Int32Array.from(asking, limitOf));
    mergeInto(found, { first, pairs, queries: asking });
  }

  const all = range(queries.rows);
  // A cell that is cut in two is at home in both its parts.
  const isHome = (part: HeldPart, query: number) => holds(part, probes[width * query]);
  const isVisitor = (part: HeldPart, query: number) =>
    !isHome(part, query) && probesOf(query).some((cell) => holds(part, cell));
  for (const isDue of [isHome, isVisitor]) {
    const due = parts.map((part) => all.filter((query) => isDue(part, query)));
    await Promise.all(parts.map((part, i) => ask(part, due[i])));
  }
  return found;
}

/** What both paths share: the rows are cut into parts, each is searched alone, and the answers are merged. */
export async function searchInParts(
  points: Descriptors | Pile,
  cellStarts: Uint32Array = Uint32Array.of(0, points.rows),
  partRows: number,
  load: LoadPart,
): Promise<Searchable> {
  if (points.columns % 4 !== 0 || points.columns > 1024)
    throw new Error(`Descriptors cannot have ${points.columns} values.`);
  const parts: HeldPart[] = [];
  const release = () => parts.splice(0).forEach(({ part }) => part.release());
  try {
    for (let first = 0; first < points.rows; first += partRows) {
      const end = first + partRows;
      const part = points instanceof Pile ? points.takeOut(first, end) : sliceDescriptors(points, first, end);
      const starts = Uint32Array.from(cellStarts, (start) => Math.max(0, Math.min(part.rows, start - first)));
      parts.push({ first, starts, part: await load(part, starts) });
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
      if (parts.length !== 1) return nearestInTurn(parts, queries, k, probes);
      const pairs = await parts[0].part.nearest(queries, k, probes);
      return mergeNeighbours([{ first: 0, pairs }], queries.rows, k);
    },
  };
}
