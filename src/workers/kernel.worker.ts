import { ShardHost } from '../compute/cpu/shard-host.ts';
import { answer } from './spawn.ts';

answer(new ShardHost());
