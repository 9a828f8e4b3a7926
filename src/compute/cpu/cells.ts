import { sortByCell } from '../../math/counting-sort.ts';
import type { Descriptors } from '../../math/neighbours.ts';
import { Arena, BLOCK, view, wasm, withArena } from './wasm.ts';

const INTERLEAVED_AT_ONCE = 512 * BLOCK;

function isEven(values: Int8Array): boolean {
  for (let at = 0; at < values.length; at++) if (values[at] & 1) return false;
  return true;
}

/** Descriptors in this thread's WebAssembly memory, searched by shaders/cpu/neighbours.ts. */
export class Cells {
  readonly #arena = new Arena();
  readonly #interleaved: number;
  readonly #lengths: number;
  readonly #starts: Uint32Array;
  readonly #perWord: number;

  constructor({ rows, columns, values }: Descriptors, starts: Uint32Array) {
    this.#starts = starts;
    this.#perWord = isEven(values) ? wasm.wordValues() : 2;
    this.#interleaved = this.#arena.allocate((rows + BLOCK) * columns);
    this.#lengths = this.#arena.allocate((rows + BLOCK) * 4);
    // A part at a time, since WebAssembly memory never shrinks and a whole second copy would stay allocated.
    for (let first = 0; first < rows; first += INTERLEAVED_AT_ONCE) {
      const run = values.subarray(first * columns, (first + INTERLEAVED_AT_ONCE) * columns);
      const interleaved = this.#interleaved + first * columns;
      const lengths = this.#lengths + first * 4;
      withArena((arena) =>
        wasm.interleaveDescriptors(arena.copy(run), run.length / columns, columns, interleaved, lengths, this.#perWord),
      );
    }
  }

  /** Goes cell by cell, so that each is read from memory once for all the queries that probe it. */
  nearest(
    { rows, columns, values }: Descriptors,
    k: number,
    probes: Int32Array,
    limits?: Int32Array,
  ): Int32Array<ArrayBuffer> {
    const starts = this.#starts;
    const probesPerQuery = probes.length / rows;
    const cells = starts.length - 1;
    // There are two passes over the cells, and a turn is one cell in one pass. The first pass serves only the first
    // probe of each query, since near rows found early save many changes to its list. An unused probe gets no turn.
    const turns = new Int32Array(probes.length);
    for (let i = 0; i < probes.length; i++) {
      const pass = i % probesPerQuery === 0 ? 0 : 1;
      turns[i] = probes[i] < 0 ? 2 * cells : pass * cells + probes[i];
    }
    const byTurn = sortByCell(turns, 2 * cells + 1);

    return withArena((arena) => {
      const queries = arena.allocate((rows + 1) * (2 * columns + 4));
      const reservoirs = arena.allocate((rows + 1) * (2 * k + 1) * 8);
      const list = arena.allocate((rows + 3) * 4);
      wasm.startQueries(arena.copy(values), rows, columns, queries, this.#perWord);
      wasm.emptyReservoirs(reservoirs, rows, k, arena.copy(limits ?? new Int32Array(rows).fill(-1)));
      const listed = view(Uint32Array, list, rows + 3);
      for (let turn = 0; turn < 2 * cells; turn++) {
        const cell = turn % cells;
        const first = byTurn.starts[turn];
        const count = byTurn.starts[turn + 1] - first;
        if (count === 0 || starts[cell] === starts[cell + 1]) continue;
        for (let i = 0; i < count; i++) listed[i] = byTurn.order[first + i] / probesPerQuery;
        // The kernel takes four queries at a time, so the list is padded with a spare query.
        listed.fill(rows, count, count + 3);
        // prettier-ignore
        wasm.searchCell(this.#interleaved, this.#lengths, columns, starts[cell], starts[cell + 1], queries, list, count, reservoirs, k, this.#perWord);
      }
      wasm.sortReservoirs(reservoirs, rows, k);
      return view(Int32Array, reservoirs, 2 * rows * k).slice();
    });
  }

  free(): void {
    this.#arena.free();
  }
}
