import { transfer } from 'comlink';
import type { Restrictions } from '../../math/compute.ts';
import type { Matrix } from '../../math/matrix.ts';
import type { Descriptors } from '../../math/neighbours.ts';
import { Cells } from './cells.ts';
import { Shard } from './shard.ts';

/** The shards that one thread holds, by number, so that a worker can offer them over messages. */
export class ShardHost {
  readonly #shards = new Map<number, Shard>();
  readonly #cells = new Map<number, Cells>();
  #loaded = 0;

  load(points: Matrix): number {
    this.#loaded++;
    this.#shards.set(this.#loaded, new Shard(points));
    return this.#loaded;
  }

  assign(id: number, centroids: Matrix) {
    const assignment = this.#shards.get(id)!.assign(centroids);
    return transfer(assignment, [assignment.labels.buffer, assignment.distances.buffer]);
  }

  sumMembers(id: number, centroids: Matrix) {
    const sums = this.#shards.get(id)!.sumMembers(centroids);
    return transfer(sums, [sums.buffer]);
  }

  multiply(id: number, other: Matrix) {
    const products = this.#shards.get(id)!.multiply(other);
    return transfer(products, [products.values.buffer]);
  }

  nearestPoints(id: number, queries: Matrix, k: number, restrictions: Restrictions) {
    const found = this.#shards.get(id)!.nearestPoints(queries, k, restrictions);
    return transfer(found, [found.buffer]);
  }

  loadCells(points: Descriptors, starts: Uint32Array): number {
    this.#loaded++;
    this.#cells.set(this.#loaded, new Cells(points, starts));
    return this.#loaded;
  }

  nearest(id: number, queries: Descriptors, k: number, probes: Int32Array, limits?: Int32Array) {
    const found = this.#cells.get(id)!.nearest(queries, k, probes, limits);
    return transfer(found, [found.buffer]);
  }

  release(id: number): void {
    for (const held of [this.#shards, this.#cells]) {
      held.get(id)?.free();
      held.delete(id);
    }
  }
}
