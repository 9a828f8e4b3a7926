// Twin of nearest-points.wgsl, eight packed queries by four points at a time.
import { addSquare, BLOCK } from './block';
import { replaceTop } from './heap';

/** Points taken together, so that they stay in cache while every query passes over them. */
const TILE: usize = 1024;
/** For the block's eight queries: their floors, their first excluded groups, and their k-th distances so far. */
const lanes = memory.data(3 * 32, 16);
const sums = memory.data(4 * 32, 16);

/** Which of four queries may want a point. Nearly always none, so the lists are rarely read. */
function wanting(sum: usize, half: usize, floor: v128, group: v128): i32 {
  const distances = f32x4.pmax(f32x4.pmax(v128.load(sum + half), floor), v128.load(lanes + half));
  v128.store(sum + half, distances);
  return i32x4.bitmask(
    v128.and(i32x4.lt_u(distances, v128.load(lanes + half, 64)), i32x4.ne(group, v128.load(lanes + half, 32))),
  );
}

export function nearestPoints(
  points: usize,
  rows: usize,
  columns: usize,
  packed: usize,
  queries: usize,
  floors: usize,
  groups: usize,
  queryFloors: usize,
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
        store<f32>(lanes + lane * 4, load<f32>(queryFloors + query * 4));
        store<i32>(
          lanes + lane * 4,
          start < load<usize>(excludedStarts + query * 4, 4) ? load<i32>(excluded + start * 4) : -1,
          32,
        );
        store<u32>(lanes + lane * 4, load<u32>(heaps + query * k * 8, 4), 64);
      }

      for (let four = tile; four < end; four += 4) {
        squares(points + four * rowBytes, min(4, end - four), rowBytes, packed + first * rowBytes);
        for (let row = four, sum = sums; row < min(four + 4, end); row++, sum += 32) {
          const floor = v128.load32_splat(floors + row * 4),
            group = v128.load32_splat(groups + row * 4);
          for (
            let mask = wanting(sum, 0, floor, group) | (wanting(sum, 16, floor, group) << 4);
            mask;
            mask &= mask - 1
          ) {
            const lane = <usize>ctz(mask),
              query = first + lane;
            let at = load<usize>(excludedStarts + query * 4);
            const last = load<usize>(excludedStarts + query * 4, 4);
            while (at < last && load<i32>(excluded + at * 4) != load<i32>(groups + row * 4)) at++;
            if (at < last) continue;
            replaceTop(heaps + query * k * 8, k, ((<u64>load<u32>(sum + lane * 4)) << 32) | row);
            store<u32>(lanes + lane * 4, load<u32>(heaps + query * k * 8, 4), 64);
          }
        }
      }
    }
  }
}

/** Writes to `sums` the squared distances from up to four consecutive points to a packed block. */
function squares(p0: usize, count: usize, rowBytes: usize, block: usize): void {
  const p1 = p0 + min(1, count - 1) * rowBytes,
    p2 = p0 + min(2, count - 1) * rowBytes,
    p3 = p0 + (count - 1) * rowBytes;
  const zero = f32x4.splat(0);
  let a0 = zero,
    b0 = zero,
    a1 = zero,
    b1 = zero,
    a2 = zero,
    b2 = zero,
    a3 = zero,
    b3 = zero;
  for (let j: usize = 0; j < rowBytes; j += 4, block += BLOCK * 4) {
    const low = v128.load(block),
      high = v128.load(block, 16);
    let x = v128.load32_splat(p0 + j);
    a0 = addSquare(a0, x, low);
    b0 = addSquare(b0, x, high);
    x = v128.load32_splat(p1 + j);
    a1 = addSquare(a1, x, low);
    b1 = addSquare(b1, x, high);
    x = v128.load32_splat(p2 + j);
    a2 = addSquare(a2, x, low);
    b2 = addSquare(b2, x, high);
    x = v128.load32_splat(p3 + j);
    a3 = addSquare(a3, x, low);
    b3 = addSquare(b3, x, high);
  }
  v128.store(sums, a0);
  v128.store(sums, b0, 16);
  v128.store(sums, a1, 32);
  v128.store(sums, b1, 48);
  v128.store(sums, a2, 64);
  v128.store(sums, b2, 80);
  v128.store(sums, a3, 96);
  v128.store(sums, b3, 112);
}
