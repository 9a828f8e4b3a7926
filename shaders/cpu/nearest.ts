// Twin of assign.wgsl, with the group filter of Yinyang k-means (Ding et al., 2015). Each point keeps a lower bound on
// its distance to each group of centroids, and skips the groups that cannot beat the centroid it had last time.
// The answer is exactly that of a full search.
import { addSquare, BLOCK, squares, sums } from './block';

/** Points taken together, so that they stay in cache while every group passes over them. */
const TILE: usize = 256;
/** Loosens every bound by more than rounding can have tightened it. */
const SLACK: f32 = 1.001;
/** The points of a tile that must search the current group, with room to fill the last four. */
const pending = memory.data(<i32>(TILE + 4) * 4, 16);

function squaredDistance(a: usize, b: usize, rowBytes: usize): f32 {
  let sums = f32x4.splat(0);
  let j: usize = 0;
  for (; j + 16 <= rowBytes; j += 16) sums = addSquare(sums, v128.load(a + j), v128.load(b + j));
  for (; j < rowBytes; j += 4) sums = addSquare(sums, v128.load32_zero(a + j), v128.load32_zero(b + j));
  sums = f32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
  return f32x4.extract_lane(sums, 0) + f32x4.extract_lane(sums, 1);
}

/** Twin of measure.wgsl: the squared distance from every point to one centroid. */
export function measure(points: usize, rows: usize, columns: usize, centroid: usize, distances: usize): void {
  for (let i: usize = 0; i < rows; i++) {
    store<f32>(distances + i * 4, squaredDistance(points + i * columns * 4, centroid, columns * 4));
  }
}

/** Offers a point one block's squared distances, and returns the least of them. */
function offer(sum: usize, block: usize, label: usize, distance: usize): v128 {
  const low = v128.load(sum);
  const high = v128.load(sum, 16);
  let least = f32x4.pmin(low, high);
  least = f32x4.pmin(least, i32x4.shuffle(least, least, 2, 3, 0, 1));
  least = f32x4.pmin(least, i32x4.shuffle(least, least, 1, 0, 3, 2));
  if (f32x4.extract_lane(least, 0) < load<f32>(distance)) {
    const lanes = i32x4.bitmask(f32x4.eq(low, least)) | (i32x4.bitmask(f32x4.eq(high, least)) << 4);
    store<u32>(label, <u32>(block * BLOCK) + ctz(lanes));
    v128.store32_lane(distance, least, 0);
  }
  return least;
}

function storeBound(address: usize, squared: v128): void {
  store<f32>(address, sqrt(f32x4.extract_lane(squared, 0)) * (1 / SLACK));
}

/** Searches blocks `from` to `to` for the first `count` pending points, and renews their bounds. */
function search(
  count: usize,
  points: usize,
  rowBytes: usize,
  interleaved: usize,
  from: usize,
  to: usize,
  bounds: usize,
  labels: usize,
  distances: usize,
): void {
  for (let at = pending; at < pending + count * 4; at += 16) {
    const i0 = load<usize>(at);
    const i1 = load<usize>(at, 4);
    const i2 = load<usize>(at, 8);
    const i3 = load<usize>(at, 12);
    const p0 = points + i0 * rowBytes;
    const p1 = points + i1 * rowBytes;
    const p2 = points + i2 * rowBytes;
    const p3 = points + i3 * rowBytes;
    const far = f32x4.splat(f32.MAX_VALUE);
    let least0 = far;
    let least1 = far;
    let least2 = far;
    let least3 = far;
    for (let block = from; block < to; block++) {
      squares(p0, p1, p2, p3, rowBytes, interleaved + block * BLOCK * rowBytes);
      least0 = f32x4.pmin(least0, offer(sums, block, labels + i0 * 4, distances + i0 * 4));
      least1 = f32x4.pmin(least1, offer(sums + 32, block, labels + i1 * 4, distances + i1 * 4));
      least2 = f32x4.pmin(least2, offer(sums + 64, block, labels + i2 * 4, distances + i2 * 4));
      least3 = f32x4.pmin(least3, offer(sums + 96, block, labels + i3 * 4, distances + i3 * 4));
    }
    storeBound(bounds + i0 * 4, least0);
    storeBound(bounds + i1 * 4, least1);
    storeBound(bounds + i2 * 4, least2);
    storeBound(bounds + i3 * 4, least3);
  }
}

/** Lowers one group's bounds by its drift, lists the points that may now be nearest to it, and counts them. */
function listPending(first: usize, end: usize, drift: f32, bounds: usize, distances: usize): usize {
  let count: usize = 0;
  for (let i = first; i < end; i += 4) {
    const bound = f32x4.pmax(f32x4.splat(0), f32x4.sub(v128.load(bounds + i * 4), f32x4.splat(drift)));
    v128.store(bounds + i * 4, bound);
    const lanes = i32x4.bitmask(f32x4.le(f32x4.mul(bound, bound), v128.load(distances + i * 4)));
    // Always storing, and counting only hits, avoids a branch that no processor can predict.
    store<usize>(pending + count * 4, i);
    count += lanes & 1;
    store<usize>(pending + count * 4, i + 1);
    count += (lanes >> 1) & 1;
    store<usize>(pending + count * 4, i + 2);
    count += (lanes >> 2) & 1;
    store<usize>(pending + count * 4, i + 3);
    count += lanes >> 3;
  }
  while (count > 0 && load<usize>(pending + (count - 1) * 4) >= end) count--;
  if (count > 0) v128.store(pending + count * 4, v128.load32_splat(pending + (count - 1) * 4));
  return count;
}

/**
 * `labels` and `bounds` (groups by rows) come from the call that was given the `previous` centroids, or are all zero.
 * A group is `groupBlocks` blocks. In `bounds` and `distances` the rows are rounded up to a multiple of four.
 */
export function assign(
  points: usize,
  rows: usize,
  columns: usize,
  centroids: usize,
  previous: usize,
  interleaved: usize,
  k: usize,
  groupBlocks: usize,
  bounds: usize,
  labels: usize,
  distances: usize,
): void {
  const rowBytes = columns * 4;
  const blocks = (k + BLOCK - 1) / BLOCK;
  const groups = (blocks + groupBlocks - 1) / groupBlocks;
  const drifts = heap.alloc(groups * 4);
  memory.fill(drifts, 0, groups * 4);
  for (let c: usize = 0; c < k; c++) {
    const drift = drifts + (c / (groupBlocks * BLOCK)) * 4;
    const moved = sqrt(squaredDistance(centroids + c * rowBytes, previous + c * rowBytes, rowBytes));
    store<f32>(drift, max(load<f32>(drift), moved * SLACK));
  }

  for (let first: usize = 0; first < rows; first += TILE) {
    const end = min(first + TILE, rows);
    // Start just above the distance to the old centroid. The search finds it again,
    // unless another is nearer, or as near with a lower index.
    for (let i = first; i < end; i++) {
      const old = squaredDistance(points + i * rowBytes, centroids + load<usize>(labels + i * 4) * rowBytes, rowBytes);
      store<f32>(distances + i * 4, old * SLACK + f32.MIN_NORMAL_VALUE);
    }
    for (let group: usize = 0; group < groups; group++) {
      const groupBounds = bounds + group * ((rows + 3) & ~3) * 4;
      const count = listPending(first, end, load<f32>(drifts + group * 4), groupBounds, distances);
      const from = group * groupBlocks;
      search(
        count,
        points,
        rowBytes,
        interleaved,
        from,
        min(from + groupBlocks, blocks),
        groupBounds,
        labels,
        distances,
      );
    }
  }
  heap.free(drifts);
}
