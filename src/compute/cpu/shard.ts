import type { Assignment, Restrictions } from '../../math/compute.ts';
import { matrix, type Matrix } from '../../math/matrix.ts';
import { Arena, BLOCK, view, wasm, withArena } from './wasm.ts';

/** More groups skip more work, at four bytes a point each. */
const MOST_GROUPS = 32;
/** Products are made for this many points at a time, which then stay in cache. */
const SLAB_ROWS = 64;

/** What one assignment leaves for the next with as many centroids: see shaders/cpu/nearest.ts. */
interface Search {
  k: number;
  groupBlocks: number;
  previous: number;
  bounds: number;
  labels: number;
}

/** A run of points in this thread's WebAssembly memory. */
export class Shard {
  readonly #arena = new Arena();
  readonly #searchArena = new Arena();
  readonly #rows: number;
  readonly #paddedRows: number;
  readonly #columns: number;
  readonly #points: number;
  #search?: Search;

  constructor({ rows, columns, values }: Matrix) {
    this.#rows = rows;
    this.#paddedRows = Math.ceil(rows / 4) * 4;
    this.#columns = columns;
    this.#points = this.#arena.copy(values);
  }

  assign(centroids: Matrix): Assignment {
    return withArena((arena) => {
      const { labels, distances } = this.#nearest(arena, centroids);
      return {
        labels: view(Int32Array, labels, this.#rows).slice(),
        distances: view(Float32Array, distances, this.#rows).slice(),
      };
    });
  }

  /** For each centroid, the sum of the points nearest to it and then their number. */
  sumMembers(centroids: Matrix): Float64Array<ArrayBuffer> {
    return withArena((arena) => {
      const length = centroids.rows * (this.#columns + 1);
      const sums = arena.allocate(length * 8);
      wasm.sumMembers(this.#points, this.#rows, this.#columns, this.#nearest(arena, centroids).labels, sums);
      return view(Float64Array, sums, length).slice();
    });
  }

  multiply(other: Matrix): Matrix {
    return withArena((arena) => {
      const blocks = Math.ceil(other.rows / BLOCK);
      const interleaved = this.#interleave(arena, arena.copy(other.values), other.rows);
      const stride = blocks * BLOCK;
      const slab = arena.allocate(SLAB_ROWS * stride * 4);
      const slabValues = view(Float32Array, slab, SLAB_ROWS * stride);
      const products = matrix(this.#rows, other.rows);
      for (let first = 0; first < this.#rows; first += SLAB_ROWS) {
        const rows = Math.min(SLAB_ROWS, this.#rows - first);
        wasm.multiply(this.#points + first * this.#columns * 4, rows, this.#columns, interleaved, blocks, slab);
        // The kernel pads each row of products to whole blocks, so the gaps are closed here.
        for (let i = 1; i < rows && stride > other.rows; i++) {
          slabValues.copyWithin(i * other.rows, i * stride, i * stride + other.rows);
        }
        products.values.set(slabValues.subarray(0, rows * other.rows), first * other.rows);
      }
      return products;
    });
  }

  /** For each query, k pairs of (row, the bits of its distance). */
  nearestPoints({ rows, values }: Matrix, k: number, restrictions: Restrictions): Int32Array<ArrayBuffer> {
    return withArena((arena) => {
      const interleaved = this.#interleave(arena, arena.copy(values), rows);
      const { coreDistances, groups, queryCoreDistances, excludedStarts, excluded } = restrictions;
      const lists = [coreDistances, groups, queryCoreDistances, excludedStarts, excluded].map((list) =>
        arena.copy(list),
      );
      const heaps = arena.allocate(rows * k * 8);
      wasm.nearestPoints(this.#points, this.#rows, this.#columns, interleaved, rows, ...lists, heaps, k);
      wasm.sortHeaps(heaps, rows, k);
      return view(Int32Array, heaps, 2 * rows * k).slice();
    });
  }

  free(): void {
    this.#arena.free();
    this.#searchArena.free();
  }

  #interleave(arena: Arena, source: number, rows: number): number {
    const interleaved = arena.allocate(Math.ceil(rows / BLOCK) * BLOCK * this.#columns * 4);
    wasm.interleave(source, rows, this.#columns, interleaved);
    return interleaved;
  }

  #nearest(arena: Arena, { rows: k, values }: Matrix): { labels: number; distances: number } {
    const centroids = arena.copy(values);
    const distances = arena.allocate(this.#paddedRows * 4);
    if (k === 1) {
      wasm.measure(this.#points, this.#rows, this.#columns, centroids, distances);
      return { labels: arena.allocate(this.#rows * 4), distances };
    }
    const { groupBlocks, previous, bounds, labels } = this.#search?.k === k ? this.#search : this.#startSearch(k);
    const interleaved = this.#interleave(arena, centroids, k);
    // prettier-ignore
    wasm.assign(this.#points, this.#rows, this.#columns, centroids, previous, interleaved, k, groupBlocks, bounds, labels, distances);
    view(Float32Array, previous, values.length).set(values);
    return { labels, distances };
  }

  #startSearch(k: number): Search {
    this.#search = undefined;
    this.#searchArena.free();
    const groupBlocks = Math.ceil(k / BLOCK / MOST_GROUPS);
    this.#search = {
      k,
      groupBlocks,
      previous: this.#searchArena.allocate(k * this.#columns * 4),
      bounds: this.#searchArena.allocate(Math.ceil(k / BLOCK / groupBlocks) * this.#paddedRows * 4),
      labels: this.#searchArena.allocate(this.#rows * 4),
    };
    return this.#search;
  }
}
