import { transfer } from 'comlink';
import { range } from 'd3-array';
import type { Compute } from '../../math/compute.ts';
import { stackRows, type Matrix } from '../../math/matrix.ts';
import { sliceDescriptors } from '../../math/neighbours.ts';
import { copyMatrix, slabs } from '../../math/slabs.ts';
import { checkedCompute, type CheckedResident } from '../checked.ts';
import { joinAssignments } from '../join-assignments.ts';
import { asPoints, mergeNeighbours } from '../../math/merge-neighbours.ts';
import { searchInParts } from '../searchable.ts';
import type { ShardHost } from './shard-host.ts';

/** A shard host here, or in a worker, where its answers are promises. */
type Host = {
  [Name in keyof ShardHost]: (
    ...parameters: Parameters<ShardHost[Name]>
  ) => ReturnType<ShardHost[Name]> | Promise<ReturnType<ShardHost[Name]>>;
};

export interface Thread {
  call<T>(work: (host: Host) => Promise<T>): Promise<T>;
}

/** Keeps every block well under the 1 GiB that the kernels' allocator can give. */
const SHARD_BYTES = 2 ** 27;
/** Within this total, every thread gets a copy of the descriptors and a share of the queries: one list a query. */
const COPIED_BYTES = 2 ** 28;
/** Fewer queries are not worth another thread. */
const FEWEST_QUERIES = 64;
/** More queries would not stay in cache. */
const MOST_QUERIES = 16_384;

/** Deals the rows out evenly to the threads, and joins their answers. */
export function poolCompute(threads: readonly Thread[]): Compute {
  let dealt = 0;
  /** The next index below `count`, round robin. */
  function nextOf(count: number): number {
    const index = dealt % count;
    dealt++;
    return index;
  }

  const loadDescriptors: Compute['loadDescriptors'] = (points, cellStarts) => {
    const isSmall = points.rows * points.columns * threads.length <= COPIED_BYTES;
    const partRows = Math.min(Math.ceil(points.rows / threads.length), Math.floor(SHARD_BYTES / points.columns));
    return searchInParts(points, cellStarts, isSmall ? points.rows : partRows, async (part, starts) => {
      const holders = isSmall ? threads : [threads[nextOf(threads.length)]];
      const ids: number[] = [];
      for (const thread of holders) {
        // Transferring empties the array, so only the last thread may take the original.
        const isLast = ids.length === holders.length - 1;
        const own = isLast ? part : sliceDescriptors(part, 0, part.rows);
        const id = await thread.call(async (host) => host.loadCells(transfer(own, [own.values.buffer]), starts));
        ids.push(id);
      }
      return {
        async nearest(queries, k, probes, limits) {
          const share = Math.min(MOST_QUERIES, Math.max(FEWEST_QUERIES, Math.ceil(queries.rows / holders.length)));
          const probesPerQuery = probes.length / queries.rows;
          const shares = range(0, queries.rows, share).map(async (first) => {
            const holder = nextOf(holders.length);
            const own = sliceDescriptors(queries, first, first + share);
            const cells = probes.slice(first * probesPerQuery, (first + share) * probesPerQuery);
            const ownLimits = limits?.slice(first, first + share);
            return holders[holder].call(async (host) =>
              host.nearest(ids[holder], transfer(own, [own.values.buffer]), k, cells, ownLimits),
            );
          });
          const answers = await Promise.all(shares);
          if (answers.length === 1) return answers[0];
          const pairs = new Int32Array(2 * k * queries.rows);
          answers.forEach((answer, i) => pairs.set(answer, 2 * k * share * i));
          return pairs;
        },
        release: () =>
          holders.forEach((thread, i) => void thread.call(async (host) => host.release(ids[i])).catch(() => {})),
      };
    });
  };

  const load = async (points: Matrix) => {
    const shardsEach = Math.ceil(points.values.byteLength / threads.length / SHARD_BYTES);
    const shards = slabs(points, Math.ceil(points.rows / threads.length / shardsEach)).map((slab, index) => {
      const thread = threads[index % threads.length];
      const copy = copyMatrix(slab);
      return {
        thread,
        first: slab.first,
        end: slab.first + slab.rows,
        id: thread.call(async (host) => host.load(transfer(copy, [copy.values.buffer]))),
      };
    });

    const onEach = <T>(work: (host: Host, id: number) => T | Promise<T>) =>
      Promise.all(shards.map(({ thread, id }) => thread.call(async (host) => work(host, await id))));

    const resident: CheckedResident = {
      assign: async (centroids) => joinAssignments(await onEach((host, id) => host.assign(id, centroids))),
      async lloyd(centroids, steps) {
        for (let step = 0; step < steps; step++) {
          moveCentroids(centroids, await onEach((host, id) => host.sumMembers(id, centroids)));
        }
        return { ...(await resident.assign(centroids)), centroids };
      },
      multiply: async (other) => stackRows(await onEach((host, id) => host.multiply(id, other))),
      async nearest(queries, k, { coreDistances, groups, ...rest }) {
        const parts = shards.map(async ({ thread, id, first, end }) => {
          const own = { ...rest, coreDistances: coreDistances.slice(first, end), groups: groups.slice(first, end) };
          return { first, pairs: await thread.call(async (host) => host.nearestPoints(await id, queries, k, own)) };
        });
        return asPoints(mergeNeighbours(await Promise.all(parts), queries.rows, k));
      },
      // A shard that never loaded, or whose worker has stopped, has nothing left to free.
      release: () => void onEach((host, id) => host.release(id)).catch(() => {}),
    };

    try {
      await Promise.all(shards.map(({ id }) => id));
    } catch (error) {
      resident.release();
      throw error;
    }
    return resident;
  };

  return checkedCompute({ path: 'cpu', load, loadDescriptors });
}

/** Twin of move-centroids.wgsl, in place, from every shard's sums and counts. */
function moveCentroids({ rows, columns, values }: Matrix, [total, ...others]: Float64Array[]): void {
  for (const sums of others) for (let at = 0; at < total.length; at++) total[at] += sums[at];
  for (let c = 0; c < rows; c++) {
    const start = c * (columns + 1);
    const count = total[start + columns];
    if (count > 0) for (let j = 0; j < columns; j++) values[c * columns + j] = total[start + j] / count;
  }
}
