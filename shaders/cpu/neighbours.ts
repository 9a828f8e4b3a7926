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

/** One word of each of the first four rows of a block, or of the last four. */
function loadLevels<Value>(address: usize, half: i32): v128 {
  if (sizeof<Value>() == 1) return half ? v128.load(address, 16) : v128.load(address);
  return half ? v128.load8x8_u(address, 8) : v128.load8x8_u(address);
}

/** A dot product counts twice in a distance, and twice again if the rows were halved. */
function doublings<Value>(): i32 {
  return sizeof<Value>() == 1 ? 2 : 1;
}

const MOST_COLUMNS = 1024;
/** The words of the four queries that are being served, interleaved, so that one address reaches them all. */
const words = memory.data(4 * 2 * MOST_COLUMNS, 16);
/** For each of the four: the part of a distance that depends on it alone, and its reservoir. */
const owns = memory.data(16, 16);
const lists = memory.data(16, 16);
/** For each of the four, in every lane: a row whose score is no more than this is too far. */
const bars = memory.data(64, 16);
/** For each of the four, the scores of eight rows. A score is a dot product less the row's share of the distance. */
const scores = memory.data(128, 16);

function setBar<Value>(slot: usize): void {
  const limit = <i32>min(load<u32>(load<usize>(lists + slot * 4), 4), 1 << 30);
  v128.store(bars + slot * 16, i32x4.splat(((load<i32>(owns + slot * 4) - limit) >> doublings<Value>()) - 1));
}

function serve<Value>(slot: usize, query: usize, bytes: usize, reservoir: usize): void {
  for (let j: usize = 0; j < bytes; j += 4) store<u32>(words + j * 4 + slot * 4, load<u32>(query + j));
  store<i32>(owns + slot * 4, load<i32>(query + bytes));
  store<usize>(lists + slot * 4, reservoir);
  setBar<Value>(slot);
}

/** The lanes in which either of two rows clears a query's bar. */
function clearing(a: v128, b: v128, slot: usize): v128 {
  return i32x4.gt_s(i32x4.max_s(a, b), v128.load(bars + slot * 16));
}

/** Keeps a query's scores, and gives a bit for each row that clears its bar. */
function mark(a: v128, b: v128, slot: usize): i32 {
  v128.store(scores + slot * 32, a);
  v128.store(scores + slot * 32, b, 16);
  const bar = v128.load(bars + slot * 16);
  return (i32x4.bitmask(i32x4.gt_s(a, bar)) | (i32x4.bitmask(i32x4.gt_s(b, bar)) << 4)) << (8 * <i32>slot);
}

function insert<Value>(marks: i32, lengths: usize, first: usize, start: usize, end: usize, k: usize): void {
  for (; marks; marks &= marks - 1) {
    const place = <usize>ctz(marks);
    const slot = place / BLOCK;
    const row = first + (place % BLOCK);
    const length = load<i32>(lengths + row * 4);
    const dot = load<i32>(scores + place * 4) + (length >> doublings<Value>());
    const distance = <u32>(load<i32>(owns + slot * 4) + length - (dot << doublings<Value>()));
    const reservoir = load<usize>(lists + slot * 4);
    if (row < start || row >= end || distance > load<u32>(reservoir, 4)) continue;
    addKey(reservoir, k, ((<u64>distance) << 32) | row);
    setBar<Value>(slot);
  }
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
    for (let slot: usize = 0; slot < 4; slot++) {
      const query = load<usize>(at + slot * 4);
      serve<Value>(slot, queries + query * (bytes + 4), bytes, reservoirs + query * reservoirBytes(k));
    }
    for (let first = start - (start % BLOCK); first < end; first += BLOCK) {
      let a0 = i32x4.neg(i32x4.shr_s(v128.load(lengths + first * 4), doublings<Value>()));
      let b0 = i32x4.neg(i32x4.shr_s(v128.load(lengths + first * 4, 16), doublings<Value>()));
      let a1 = a0;
      let b1 = b0;
      let a2 = a0;
      let b2 = b0;
      let a3 = a0;
      let b3 = b0;
      let rows = interleaved + first * columns;
      for (let word = words; word < words + bytes * 4; word += 16, rows += 32 / sizeof<Value>()) {
        const low = loadLevels<Value>(rows, 0);
        const high = loadLevels<Value>(rows, 1);
        let x = v128.load32_splat(word);
        a0 = addDots<Value>(a0, x, low);
        b0 = addDots<Value>(b0, x, high);
        x = v128.load32_splat(word, 4);
        a1 = addDots<Value>(a1, x, low);
        b1 = addDots<Value>(b1, x, high);
        x = v128.load32_splat(word, 8);
        a2 = addDots<Value>(a2, x, low);
        b2 = addDots<Value>(b2, x, high);
        x = v128.load32_splat(word, 12);
        a3 = addDots<Value>(a3, x, low);
        b3 = addDots<Value>(b3, x, high);
      }
      const firstTwo = v128.or(clearing(a0, b0, 0), clearing(a1, b1, 1));
      const lastTwo = v128.or(clearing(a2, b2, 2), clearing(a3, b3, 3));
      if (!v128.any_true(v128.or(firstTwo, lastTwo))) continue;
      const marks = mark(a0, b0, 0) | mark(a1, b1, 1) | mark(a2, b2, 2) | mark(a3, b3, 3);
      insert<Value>(marks, lengths, first, start, end, k);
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
