// Twin of nearest-points.wgsl, eight interleaved queries by four points at a time.
import { BLOCK, squares, sums } from './block';
import { replaceTop } from './heap';

/** Points taken together, so that they stay in cache while every query passes over them. */
const TILE: usize = 1024;
/** For the block's eight queries: their core distances, first excluded groups, and k-th distances so far. */
const lanes = memory.data(3 * 32, 16);

/** Which of four queries may want a point. Nearly always none, so the lists are rarely read. */
function candidateLanes(sum: usize, half: usize, coreDistance: v128, group: v128): i32 {
  const distances = f32x4.pmax(f32x4.pmax(v128.load(sum + half), coreDistance), v128.load(lanes + half));
  v128.store(sum + half, distances);
  return i32x4.bitmask(
    v128.and(i32x4.lt_u(distances, v128.load(lanes + half, 64)), i32x4.ne(group, v128.load(lanes + half, 32))),
  );
}

export function nearestPoints(
  points: usize,
  rows: usize,
  columns: usize,
  interleaved: usize,
  queries: usize,
  coreDistances: usize,
  groups: usize,
  queryCoreDistances: usize,
  excludedStarts: usize,
  excluded: usize,
  heaps: usize,
  k: usize,
): void {
  const rowBytes = columns * 4;
  memory.fill(heaps, 0xff, queries * k * 8);
  for (let tile: usize = 0; tile < rows; tile += TILE) {
    const end = min(tile + TILE, rows);
    for (let first: usize = 0; first < queries; first += BLOCK) {
      memory.fill(lanes, 0, 3 * 32);
      for (let lane: usize = 0, query = first; lane < BLOCK && query < queries; lane++, query++) {
        const start = load<usize>(excludedStarts + query * 4);
        store<f32>(lanes + lane * 4, load<f32>(queryCoreDistances + query * 4));
        store<i32>(
          lanes + lane * 4,
          start < load<usize>(excludedStarts + query * 4, 4) ? load<i32>(excluded + start * 4) : -1,
          32,
        );
        store<u32>(lanes + lane * 4, load<u32>(heaps + query * k * 8, 4), 64);
      }

      for (let four = tile; four < end; four += 4) {
        const point = points + four * rowBytes;
        const last = points + (end - 1) * rowBytes;
        squares(
          point,
          min(last, point + rowBytes),
          min(last, point + 2 * rowBytes),
          min(last, point + 3 * rowBytes),
          rowBytes,
          interleaved + first * rowBytes,
        );
        for (let row = four, sum = sums; row < min(four + 4, end); row++, sum += 32) {
          const coreDistance = v128.load32_splat(coreDistances + row * 4);
          const group = v128.load32_splat(groups + row * 4);
          const candidates =
            candidateLanes(sum, 0, coreDistance, group) | (candidateLanes(sum, 16, coreDistance, group) << 4);
          for (let mask = candidates; mask; mask &= mask - 1) {
            const lane = <usize>ctz(mask);
            const query = first + lane;
            let at = load<usize>(excludedStarts + query * 4);
            const stop = load<usize>(excludedStarts + query * 4, 4);
            while (at < stop && load<i32>(excluded + at * 4) != load<i32>(groups + row * 4)) at++;
            if (at < stop) continue;
            replaceTop(heaps + query * k * 8, k, ((<u64>load<u32>(sum + lane * 4)) << 32) | row);
            store<u32>(lanes + lane * 4, load<u32>(heaps + query * k * 8, 4), 64);
          }
        }
      }
    }
  }
}
