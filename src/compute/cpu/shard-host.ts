import { transfer } from 'comlink';
import type { Matrix } from '../../math/matrix.ts';
import { Shard } from './shard.ts';

/** The shards that one thread holds, by number, so that a worker can offer them over messages. */
export class ShardHost {
  readonly #shards = new Map<number, Shard>();
  #loaded = 0;

  load(points: Matrix): number {
    this.#shards.set(++this.#loaded, new Shard(points));
    return this.#loaded;
  }

  assign(id: number, centres: Matrix) {
    const assignment = this.#shards.get(id)!.assign(centres);
    return transfer(assignment, [assignment.labels.buffer, assignment.distances.buffer]);
  }

  sumMembers(id: number, centres: Matrix) {
    const sums = this.#shards.get(id)!.sumMembers(centres);
    return transfer(sums, [sums.buffer]);
  }

  multiply(id: number, other: Matrix) {
    const products = this.#shards.get(id)!.multiply(other);
    return transfer(products, [products.values.buffer]);
  }

  release(id: number): void {
    this.#shards.get(id)!.free();
    this.#shards.delete(id);
  }
}
