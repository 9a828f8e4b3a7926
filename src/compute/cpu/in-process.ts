import type { Compute } from '../../math/compute.ts';
import { poolCompute, type Thread } from './pool.ts';
import { ShardHost } from './shard-host.ts';

/** The CPU path on the calling thread, with the rows still cut into shards. */
export function inProcessCompute(shards = 1): Compute {
  const host = new ShardHost();
  return poolCompute(Array.from({ length: shards }, (): Thread => ({ call: (work) => work(host) })));
}
