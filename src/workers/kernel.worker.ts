import { expose } from 'comlink';
import { ShardHost } from '../compute/cpu/shard-host.ts';

expose(new ShardHost());
