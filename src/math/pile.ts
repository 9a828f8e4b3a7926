import { range } from 'd3-array';
import { discard } from './discard.ts';
import { descriptorRow, descriptors, viewDescriptors, type Descriptors } from './neighbours.ts';

/**
 * Descriptors on their way into an index. They are held in slabs, each of which is freed as the index takes it, so the
 * gigabytes of a large collection are never in memory twice.
 */
export class Pile {
  readonly slabs: Descriptors[];
  private readonly slabRows: number;

  /** A slab has 2 ** `slabBits` rows. `columns` is a multiple of 4. */
  constructor(
    readonly rows: number,
    readonly columns: number,
    private readonly slabBits = 16,
  ) {
    this.slabRows = 2 ** slabBits;
    this.slabs = range(0, rows, this.slabRows).map((first) =>
      descriptors(Math.min(this.slabRows, rows - first), columns),
    );
  }

  /** A copy. */
  static of(points: Descriptors): Pile {
    const pile = new Pile(points.rows, points.columns);
    pile.put(0, points);
    return pile;
  }

  /** Views of rows `first` to `end`, one for each slab that they lie in. */
  private *piecesOf(first: number, end: number) {
    for (let row = first; row < end;) {
      const slab = this.slabs[row >>> this.slabBits];
      const place = row % this.slabRows;
      const { rows, values } = viewDescriptors(slab, place, place + end - row);
      yield { values, offset: (row - first) * this.columns, endsSlab: place + rows === slab.rows };
      row += rows;
    }
  }

  put(first: number, some: Descriptors): void {
    for (const { values, offset } of this.piecesOf(first, first + some.rows))
      values.set(some.values.subarray(offset, offset + values.length));
  }

  /** A copy of some rows, in the order given. */
  pick(rows: number[]): Descriptors {
    const picked = descriptors(rows.length, this.columns);
    rows.forEach((row, i) =>
      descriptorRow(picked, i).set(descriptorRow(this.slabs[row >>> this.slabBits], row % this.slabRows)),
    );
    return picked;
  }

  /** Row i becomes what row `order[i]` was. Each cycle of the permutation is followed, so no second copy is needed. */
  reorder(order: Uint32Array): void {
    const { slabBits } = this;
    const mask = this.slabRows - 1;
    const words = this.columns / 4;
    const slabs = this.slabs.map(({ values }) => new Int32Array(values.buffer));
    const isPlaced = new Uint8Array(this.rows);
    for (let start = 0; start < this.rows; start++) {
      if (isPlaced[start]) continue;
      // Each swap puts one row in its place, and carries the cycle's first row on to the next.
      for (let row = start; order[row] !== start; row = order[row]) {
        const next = order[row];
        const here = slabs[row >>> slabBits];
        const there = slabs[next >>> slabBits];
        for (let j = 0, a = (row & mask) * words, b = (next & mask) * words; j < words; j++, a++, b++) {
          const carried = here[a];
          here[a] = there[b];
          there[b] = carried;
        }
        isPlaced[next] = 1;
      }
    }
  }

  /** Hands over rows `first` to `end`. Runs must be taken in rising order, since each slab that is finished is freed. */
  takeOut(first: number, end: number): Descriptors {
    const taken = descriptors(Math.min(end, this.rows) - first, this.columns);
    for (const { values, offset, endsSlab } of this.piecesOf(first, first + taken.rows)) {
      taken.values.set(values, offset);
      if (endsSlab) discard(values);
    }
    return taken;
  }
}
