import { group, range, shuffler } from 'd3-array';
import type { Random } from '../../math/random.ts';
import { PATCH_LENGTH, PATCH_SCALE, PATCH_SIDE } from './patches.ts';

/** One mark in two photos. */
export interface Example {
  patches: [Int8Array, Int8Array];
  /** Where it lies in the first crop, each from 0 to 1. */
  across: number;
  down: number;
}

export const PAIRS_A_BATCH = 192;
const ZONES_A_SIDE = 3;

/** Left and right count as one, since patches are mirrored at random. */
function zoneOf({ across, down }: Example): number {
  const place = (share: number) => Math.min(ZONES_A_SIDE - 1, Math.floor(ZONES_A_SIDE * share));
  return ZONES_A_SIDE * place(Math.abs(2 * across - 1)) + place(down);
}

function writePatch(patch: Int8Array, isMirrored: boolean, values: Float32Array): void {
  // The side is a power of two, so this reverses each row.
  const flip = isMirrored ? PATCH_SIDE - 1 : 0;
  for (let at = 0; at < PATCH_LENGTH; at++) values[at] = patch[at ^ flip] / PATCH_SCALE;
}

/**
 * Draws batches: the first patches of some examples, then their twins. A batch comes from one zone of the animal, so
 * that its negatives are those that a search meets.
 */
export function batchDrawer(examples: Example[], random: Random): () => Float32Array<ArrayBuffer> {
  const zones = group(examples, zoneOf);
  const shuffle = shuffler(random);
  const queues = new Map<Example[], Example[]>();
  return () => {
    const zone = zones.get(zoneOf(examples[Math.floor(random() * examples.length)]))!;
    const source = zone.length >= 2 * PAIRS_A_BATCH ? zone : examples;
    if ((queues.get(source)?.length ?? 0) < PAIRS_A_BATCH) queues.set(source, shuffle([...source]));
    const values = new Float32Array(2 * PAIRS_A_BATCH * PATCH_LENGTH);
    for (const i of range(PAIRS_A_BATCH)) {
      const { patches } = queues.get(source)!.pop()!;
      const isMirrored = random() < 0.5;
      patches.forEach((patch, half) =>
        writePatch(patch, isMirrored, values.subarray((half * PAIRS_A_BATCH + i) * PATCH_LENGTH)),
      );
    }
    return values;
  };
}
