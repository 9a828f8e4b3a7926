// Twin of neighbours.wgsl.
import { BLOCK } from './block';
import { replaceTop } from './heap';

/** Stores each block of 8 byte rows by pairs of columns, as `dot_i16x8` wants them, and each row's squared length. */
export function interleaveDescriptors(
  source: usize,
  rows: usize,
  columns: usize,
  interleaved: usize,
  lengths: usize,
): void {
  for (let row: usize = 0; row < rows; row++) {
    const block = interleaved + (row / BLOCK) * BLOCK * columns + (row % BLOCK) * 2;
    let length = 0;
    for (let j: usize = 0; j < columns; j += 2, source += 2) {
      store<u16>(block + j * BLOCK, load<u16>(source));
      length += <i32>load<i8>(source) * load<i8>(source) + <i32>load<i8>(source, 1) * load<i8>(source, 1);
    }
    store<i32>(lengths + row * 4, length);
  }
}

const lanes = memory.data(32, 16);

function insert(wanted: i32, first: usize, start: usize, end: usize, heap: usize, k: usize): void {
  for (; wanted; wanted &= wanted - 1) {
    const row = first + <usize>ctz(wanted);
    const key = ((<u64>load<u32>(lanes + ctz(wanted) * 4)) << 32) | row;
    if (row >= start && row < end && key < load<u64>(heap)) replaceTop(heap, k, key);
  }
}

/** Which of eight rows may be among a query's nearest. Their distances are left in `lanes`. */
function offer(a: v128, b: v128, low: v128, high: v128, own: v128, heap: usize): i32 {
  const first = i32x4.sub(i32x4.add(low, own), i32x4.add(a, a));
  const second = i32x4.sub(i32x4.add(high, own), i32x4.add(b, b));
  const limit = v128.load32_splat(heap, 4);
  if (!v128.any_true(i32x4.le_u(i32x4.min_u(first, second), limit))) return 0;
  v128.store(lanes, first);
  v128.store(lanes, second, 16);
  return i32x4.bitmask(i32x4.le_u(first, limit)) | (i32x4.bitmask(i32x4.le_u(second, limit)) << 4);
}

/**
 * Offers rows `start` to `end` to `count` listed queries, four queries by eight rows at a time. A query is its columns
 * as i16, then its squared length as i32. The list is padded to a multiple of four with a spare query.
 */
export function searchCell(
  interleaved: usize,
  lengths: usize,
  columns: usize,
  start: usize,
  end: usize,
  queries: usize,
  list: usize,
  count: usize,
  heaps: usize,
  k: usize,
): void {
  const bytes = columns * 2;
  for (let at = list; at < list + count * 4; at += 16) {
    const i0 = load<usize>(at);
    const i1 = load<usize>(at, 4);
    const i2 = load<usize>(at, 8);
    const i3 = load<usize>(at, 12);
    const q0 = queries + i0 * (bytes + 4);
    const q1 = queries + i1 * (bytes + 4);
    const q2 = queries + i2 * (bytes + 4);
    const q3 = queries + i3 * (bytes + 4);
    const h0 = heaps + i0 * k * 8;
    const h1 = heaps + i1 * k * 8;
    const h2 = heaps + i2 * k * 8;
    const h3 = heaps + i3 * k * 8;
    for (let first = start - (start % BLOCK); first < end; first += BLOCK) {
      const zero = i32x4.splat(0);
      let a0 = zero;
      let b0 = zero;
      let a1 = zero;
      let b1 = zero;
      let a2 = zero;
      let b2 = zero;
      let a3 = zero;
      let b3 = zero;
      for (let j: usize = 0, rows = interleaved + first * columns; j < bytes; j += 4, rows += 2 * BLOCK) {
        const low = v128.load8x8_s(rows);
        const high = v128.load8x8_s(rows, 8);
        let x = v128.load32_splat(q0 + j);
        a0 = i32x4.add(a0, i32x4.dot_i16x8_s(x, low));
        b0 = i32x4.add(b0, i32x4.dot_i16x8_s(x, high));
        x = v128.load32_splat(q1 + j);
        a1 = i32x4.add(a1, i32x4.dot_i16x8_s(x, low));
        b1 = i32x4.add(b1, i32x4.dot_i16x8_s(x, high));
        x = v128.load32_splat(q2 + j);
        a2 = i32x4.add(a2, i32x4.dot_i16x8_s(x, low));
        b2 = i32x4.add(b2, i32x4.dot_i16x8_s(x, high));
        x = v128.load32_splat(q3 + j);
        a3 = i32x4.add(a3, i32x4.dot_i16x8_s(x, low));
        b3 = i32x4.add(b3, i32x4.dot_i16x8_s(x, high));
      }
      const low = v128.load(lengths + first * 4);
      const high = v128.load(lengths + first * 4, 16);
      let wanted = offer(a0, b0, low, high, v128.load32_splat(q0 + bytes), h0);
      if (wanted) insert(wanted, first, start, end, h0, k);
      wanted = offer(a1, b1, low, high, v128.load32_splat(q1 + bytes), h1);
      if (wanted) insert(wanted, first, start, end, h1, k);
      wanted = offer(a2, b2, low, high, v128.load32_splat(q2 + bytes), h2);
      if (wanted) insert(wanted, first, start, end, h2, k);
      wanted = offer(a3, b3, low, high, v128.load32_splat(q3 + bytes), h3);
      if (wanted) insert(wanted, first, start, end, h3, k);
    }
  }
}

/** Widens byte queries into the layout above, and empties their heaps. The spare query's heap of zeros takes nothing. */
export function startQueries(source: usize, rows: usize, columns: usize, queries: usize, heaps: usize, k: usize): void {
  for (let row: usize = 0; row < rows; row++, queries += 4) {
    let length = 0;
    for (let j: usize = 0; j < columns; j++, source++, queries += 2) {
      const value = <i32>load<i8>(source);
      store<i16>(queries, value);
      length += value * value;
    }
    store<i32>(queries, length);
  }
  memory.fill(heaps, 0xff, rows * k * 8);
}
