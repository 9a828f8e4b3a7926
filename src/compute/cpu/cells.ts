import { sortByCell } from '../../math/inverted-file.ts';
import type { Descriptors } from '../../math/neighbours.ts';
import { Arena, BLOCK, view, wasm, withArena } from './wasm.ts';

const PACKED_AT_ONCE = 512 * BLOCK;

/** Descriptors in this thread's WebAssembly memory, searched by shaders/cpu/neighbours.ts. */
export class Cells {
  readonly #arena = new Arena();
  readonly #packed: number;
  readonly #lengths: number;
  readonly #starts: Uint32Array;

  constructor({ rows, columns, values }: Descriptors, starts: Uint32Array) {
    this.#starts = starts;
    this.#packed = this.#arena.allocate((rows + BLOCK) * columns);
    this.#lengths = this.#arena.allocate((rows + BLOCK) * 4);
    // In runs, since WebAssembly never gives back the room for a second copy.
    for (let first = 0; first < rows; first += PACKED_AT_ONCE) {
      const run = values.subarray(first * columns, (first + PACKED_AT_ONCE) * columns);
      const [packed, lengths] = [this.#packed + first * columns, this.#lengths + first * 4];
      withArena((arena) => wasm.packDescriptors(arena.copy(run), run.length / columns, columns, packed, lengths));
    }
  }

  /** Goes cell by cell, so that each is read from memory once for all the queries that probe it. */
  nearest({ rows, columns, values }: Descriptors, k: number, probes: Int32Array): Int32Array<ArrayBuffer> {
    const starts = this.#starts;
    const each = probes.length / rows;
    // Each query's first cell goes ahead of the rest, since near rows found early spare the heap many changes.
    const cells = starts.length - 1;
    const turns = probes.map((cell, i) => (cell < 0 ? 2 * cells : i % each === 0 ? cell : cells + cell));
    const askers = sortByCell(turns, 2 * cells + 1);

    return withArena((arena) => {
      const queries = arena.allocate((rows + 1) * (2 * columns + 4));
      const heaps = arena.allocate((rows + 1) * k * 8);
      const list = arena.allocate((rows + 3) * 4);
      wasm.startQueries(arena.copy(values), rows, columns, queries, heaps, k);
      const listed = view(Uint32Array, list, rows + 3);
      for (let turn = 0; turn < 2 * cells; turn++) {
        const [cell, first, count] = [turn % cells, askers.starts[turn], askers.starts[turn + 1] - askers.starts[turn]];
        if (count === 0 || starts[cell] === starts[cell + 1]) continue;
        for (let i = 0; i < count + 3; i++) listed[i] = i < count ? askers.order[first + i] / each : rows;
        // prettier-ignore
        wasm.searchCell(this.#packed, this.#lengths, columns, starts[cell], starts[cell + 1], queries, list, count, heaps, k);
      }
      wasm.sortHeaps(heaps, rows, k);
      return view(Int32Array, heaps, 2 * rows * k).slice();
    });
  }

  free(): void {
    this.#arena.free();
  }
}
