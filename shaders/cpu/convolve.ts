// Convolution in integers, for the maps of maps.ts. Eight views by four outputs stay in eight SIMD registers.
import { CELL } from './maps';
import { addDots, WORD_VALUES } from './products';

const TOP_LEVEL: f32 = 127;
/** Adding 2^23 to a small float leaves its nearest integer in the low bits. */
const ROUNDER: f32 = 8388608;

export function wordValues(): usize {
  return WORD_VALUES;
}

function levelsOf(address: usize, factor: v128): v128 {
  const rounder = f32x4.splat(ROUNDER);
  return v128.xor(f32x4.add(f32x4.mul(v128.load(address), factor), rounder), rounder);
}

/** Rounds a map with no negative value to levels, each view over its own range, and packs neighbouring channels into words. */
export function quantiseMap(map: usize, bytes: usize, words: usize, steps: usize): void {
  for (let half: usize = 0; half < CELL; half += 16) {
    let largest = f32x4.splat(1e-20);
    for (let at = map + half; at < map + bytes; at += CELL) largest = f32x4.pmax(largest, v128.load(at));
    const factor = f32x4.div(f32x4.splat(TOP_LEVEL), largest);
    v128.store(steps + half, f32x4.div(largest, f32x4.splat(TOP_LEVEL)));

    for (let at = map + half, word = words + half; at < map + bytes; at += WORD_VALUES * CELL, word += CELL) {
      let packed = levelsOf(at, factor);
      for (let place: usize = 1; place < WORD_VALUES; place++) {
        packed = v128.or(packed, i32x4.shl(levelsOf(at + place * CELL, factor), <i32>((place * 32) / WORD_VALUES)));
      }
      v128.store(word, packed);
    }
  }
}

/** `own` holds the output's weight step, and then its bias. */
function storeCell(cell: usize, low: v128, high: v128, steps: usize, own: usize): void {
  const step = v128.load32_splat(own);
  const bias = v128.load32_splat(own, 4);
  v128.store(cell, f32x4.add(bias, f32x4.mul(f32x4.convert_i32x4_s(low), f32x4.mul(step, v128.load(steps)))));
  v128.store(cell, f32x4.add(bias, f32x4.mul(f32x4.convert_i32x4_s(high), f32x4.mul(step, v128.load(steps, 16)))), 16);
}

/** Four outputs at one position, from `rows` runs of words. */
function convolveAt(
  input: usize,
  inputRow: usize,
  kernel: usize,
  kernelRow: usize,
  rows: i32,
  runBytes: usize,
  steps: usize,
  own: usize,
  cells: usize,
): void {
  const zero = i32x4.splat(0);
  let a0 = zero;
  let b0 = zero;
  let a1 = zero;
  let b1 = zero;
  let a2 = zero;
  let b2 = zero;
  let a3 = zero;
  let b3 = zero;
  for (; rows > 0; rows--, input += inputRow, kernel += kernelRow) {
    for (let at = input, weights = kernel; at < input + runBytes; at += CELL, weights += 16) {
      const low = v128.load(at);
      const high = v128.load(at, 16);
      let weight = v128.load32_splat(weights);
      a0 = addDots<i8>(a0, weight, low);
      b0 = addDots<i8>(b0, weight, high);
      weight = v128.load32_splat(weights, 4);
      a1 = addDots<i8>(a1, weight, low);
      b1 = addDots<i8>(b1, weight, high);
      weight = v128.load32_splat(weights, 8);
      a2 = addDots<i8>(a2, weight, low);
      b2 = addDots<i8>(b2, weight, high);
      weight = v128.load32_splat(weights, 12);
      a3 = addDots<i8>(a3, weight, low);
      b3 = addDots<i8>(b3, weight, high);
    }
  }
  storeCell(cells, a0, b0, steps, own);
  storeCell(cells + CELL, a1, b1, steps, own + 8);
  storeCell(cells + 2 * CELL, a2, b2, steps, own + 16);
  storeCell(cells + 3 * CELL, a3, b3, steps, own + 24);
}

/**
 * `words` and `steps` come from `quantiseMap`, for a square map of `size`. For each four outputs, `kernel` holds
 * `side` by `side` taps of `depth` words for each of the four. Taps that fall outside the map are skipped.
 */
export function convolve(
  words: usize,
  steps: usize,
  size: i32,
  depth: usize,
  kernel: usize,
  stepsAndBiases: usize,
  side: i32,
  stride: i32,
  outputs: usize,
  map: usize,
): void {
  const reach = side >> 1;
  const positionBytes = depth * CELL;
  const tapBytes = depth * 16;
  for (let first: usize = 0; first < outputs; first += 4, kernel += side * side * tapBytes) {
    let cells = map + first * CELL;
    for (let y = 0; y < size; y += stride) {
      const top = max(0, y - reach);
      const rows = min(size, y + reach + 1) - top;
      for (let x = 0; x < size; x += stride, cells += outputs * CELL) {
        const left = max(0, x - reach);
        const columns = min(size, x + reach + 1) - left;
        const firstTap = (top - y + reach) * side + left - x + reach;
        convolveAt(
          words + (top * size + left) * positionBytes,
          size * positionBytes,
          kernel + firstTap * tapBytes,
          side * tapBytes,
          rows,
          columns * positionBytes,
          steps,
          stepsAndBiases + first * 8,
          cells,
        );
      }
    }
  }
}
