// Twin of neighbours.wgsl. `perWord` is how many values `addDots` takes at once: 2, or 4 if every row's values are even.
import { BLOCK } from './block';
import { addDots } from './products';
import { addKey, reservoirBytes } from './reservoir';

/** A row's values are stored raised by this, and with four in a word halved too, which leaves 7 bits. */
const RISE = 128;

/** Stores each block of 8 rows word by word, as `addDots` wants them, and each row's squared length. */
export function interleaveDescriptors(
  source: usize,
  rows: usize,
  columns: usize,
  interleaved: usize,
  lengths: usize,
  perWord: usize,
): void {
  for (let row: usize = 0; row < rows; row++) {
    const block = interleaved + (row / BLOCK) * BLOCK * columns + (row % BLOCK) * perWord;
    let length = 0;
    for (let j: usize = 0; j < columns; j++, source++) {
      const value = <i32>load<i8>(source);
      const inWord = j & (perWord - 1);
      store<u8>(block + (j - inWord) * BLOCK + inWord, (value + RISE) >> (<i32>(perWord == 4)));
      length += value * value;
    }
    store<i32>(lengths + row * 4, length);
  }
}

/** One word of each of four rows. */
function loadLevels<Value>(address: usize): v128 {
  return sizeof<Value>() == 1 ? v128.load(address) : v128.load8x8_u(address);
}

const lanes = memory.data(32, 16);

function insert(wanted: i32, first: usize, start: usize, end: usize, reservoir: usize, k: usize): void {
  for (; wanted; wanted &= wanted - 1) {
    const row = first + <usize>ctz(wanted);
    const distance = load<u32>(lanes + ctz(wanted) * 4);
    if (row >= start && row < end && distance <= load<u32>(reservoir, 4))
      addKey(reservoir, k, ((<u64>distance) << 32) | row);
  }
}

/** Which of eight rows may be among a query's nearest. Their distances are left in `lanes`. */
function offer<Value>(a: v128, b: v128, low: v128, high: v128, own: v128, reservoir: usize): i32 {
  // Twice the dot product, and twice again if the rows were halved.
  const doublings = sizeof<Value>() == 1 ? 2 : 1;
  const first = i32x4.sub(i32x4.add(low, own), i32x4.shl(a, doublings));
  const second = i32x4.sub(i32x4.add(high, own), i32x4.shl(b, doublings));
  const limit = v128.load32_splat(reservoir, 4);
  if (!v128.any_true(i32x4.le_u(i32x4.min_u(first, second), limit))) return 0;
  v128.store(lanes, first);
  v128.store(lanes, second, 16);
  return i32x4.bitmask(i32x4.le_u(first, limit)) | (i32x4.bitmask(i32x4.le_u(second, limit)) << 4);
}

/**
 * Offers rows `start` to `end` to `count` listed queries, four queries by eight rows at a time. A query is its columns
 * in words, then the part of each distance that depends on it alone. The list is padded to a multiple of four with a spare query.
 */
function search<Value>(
  interleaved: usize,
  lengths: usize,
  columns: usize,
  start: usize,
  end: usize,
  queries: usize,
  list: usize,
  count: usize,
  reservoirs: usize,
  k: usize,
): void {
  const bytes = columns * sizeof<Value>();
  for (let at = list; at < list + count * 4; at += 16) {
    const i0 = load<usize>(at);
    const i1 = load<usize>(at, 4);
    const i2 = load<usize>(at, 8);
    const i3 = load<usize>(at, 12);
    const q0 = queries + i0 * (bytes + 4);
    const q1 = queries + i1 * (bytes + 4);
    const q2 = queries + i2 * (bytes + 4);
    const q3 = queries + i3 * (bytes + 4);
    const r0 = reservoirs + i0 * reservoirBytes(k);
    const r1 = reservoirs + i1 * reservoirBytes(k);
    const r2 = reservoirs + i2 * reservoirBytes(k);
    const r3 = reservoirs + i3 * reservoirBytes(k);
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
      for (let j: usize = 0, rows = interleaved + first * columns; j < bytes; j += 4, rows += 32 / sizeof<Value>()) {
        const low = loadLevels<Value>(rows);
        const high = loadLevels<Value>(rows + 16 / sizeof<Value>());
        let x = v128.load32_splat(q0 + j);
        a0 = addDots<Value>(a0, x, low);
        b0 = addDots<Value>(b0, x, high);
        x = v128.load32_splat(q1 + j);
        a1 = addDots<Value>(a1, x, low);
        b1 = addDots<Value>(b1, x, high);
        x = v128.load32_splat(q2 + j);
        a2 = addDots<Value>(a2, x, low);
        b2 = addDots<Value>(b2, x, high);
        x = v128.load32_splat(q3 + j);
        a3 = addDots<Value>(a3, x, low);
        b3 = addDots<Value>(b3, x, high);
      }
      const low = v128.load(lengths + first * 4);
      const high = v128.load(lengths + first * 4, 16);
      let wanted = offer<Value>(a0, b0, low, high, v128.load32_splat(q0 + bytes), r0);
      if (wanted) insert(wanted, first, start, end, r0, k);
      wanted = offer<Value>(a1, b1, low, high, v128.load32_splat(q1 + bytes), r1);
      if (wanted) insert(wanted, first, start, end, r1, k);
      wanted = offer<Value>(a2, b2, low, high, v128.load32_splat(q2 + bytes), r2);
      if (wanted) insert(wanted, first, start, end, r2, k);
      wanted = offer<Value>(a3, b3, low, high, v128.load32_splat(q3 + bytes), r3);
      if (wanted) insert(wanted, first, start, end, r3, k);
    }
  }
}

// prettier-ignore
export function searchCell(
  interleaved: usize, lengths: usize, columns: usize, start: usize, end: usize,
  queries: usize, list: usize, count: usize, reservoirs: usize, k: usize, perWord: usize,
): void {
  if (perWord == 4) search<i8>(interleaved, lengths, columns, start, end, queries, list, count, reservoirs, k);
  else search<i16>(interleaved, lengths, columns, start, end, queries, list, count, reservoirs, k);
}

/** Puts byte queries into the layout above. */
export function startQueries(source: usize, rows: usize, columns: usize, queries: usize, perWord: usize): void {
  const valueBytes = 4 / perWord;
  for (let row: usize = 0; row < rows; row++, queries += 4) {
    let own = 0;
    for (let j: usize = 0; j < columns; j++, source++, queries += valueBytes) {
      const value = <i32>load<i8>(source);
      if (valueBytes == 1) store<i8>(queries, value);
      else store<i16>(queries, value);
      own += value * (value + 2 * RISE);
    }
    store<i32>(queries, own);
  }
}
