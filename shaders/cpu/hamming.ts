const BITS: usize = 128;
/** How many kept codes lie at each distance. */
const histogram = memory.data(<i32>(BITS + 2) * 4, 16);

/**
 * The m codes nearest to `code` in the listed buckets, by distance and then by the order of the search. Distances are
 * small whole numbers, so a histogram replaces the paper's heap: a code is kept only while fewer than m are as near.
 * `kept` is room for 129 m pairs of (position, distance). Returns how many positions it wrote.
 */
export function nearestCodes(
  codes: usize,
  bucketStarts: usize,
  code: usize,
  buckets: usize,
  bucketCount: usize,
  m: u32,
  kept: usize,
  positions: usize,
): u32 {
  const low = load<u64>(code);
  const high = load<u64>(code, 8);
  memory.fill(histogram, 0, (BITS + 2) * 4);
  let limit = <u32>BITS + 1;
  let under: u32 = 0;
  let end = kept;
  for (let listed = buckets; listed < buckets + bucketCount * 4; listed += 4) {
    const bucket = bucketStarts + load<usize>(listed) * 4;
    const last = codes + load<usize>(bucket, 4) * 16;
    for (let at = codes + load<usize>(bucket) * 16; at < last; at += 16) {
      const distance = <u32>(popcnt(load<u64>(at) ^ low) + popcnt(load<u64>(at, 8) ^ high));
      if (distance >= limit) continue;
      store<u32>(end, (at - codes) / 16);
      store<u32>(end, distance, 4);
      end += 8;
      store<u32>(histogram + distance * 4, load<u32>(histogram + distance * 4) + 1);
      under++;
      // `under` counts the kept codes below the limit. Once there are m, no code as far as the farthest is needed.
      while (under >= m) {
        limit--;
        under -= load<u32>(histogram + limit * 4);
      }
    }
  }

  // A counting sort of the kept codes by distance.
  let total: u32 = 0;
  for (let distance: usize = 0; distance <= BITS; distance++) {
    const count = load<u32>(histogram + distance * 4);
    store<u32>(histogram + distance * 4, total);
    total += count;
  }
  for (let at = kept; at < end; at += 8) {
    const slot = histogram + load<u32>(at, 4) * 4;
    const rank = load<u32>(slot);
    store<u32>(slot, rank + 1);
    if (rank < m) store<u32>(positions + rank * 4, load<u32>(at));
  }
  return min(total, m);
}
