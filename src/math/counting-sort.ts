const DIGIT_BITS = 11;

/** A counting sort: the rows of cell c are `order[starts[c]]` to `order[starts[c + 1]]`. */
export function sortByCell(cells: Int32Array, count: number) {
  const starts = new Uint32Array(count + 1);
  for (let row = 0; row < cells.length; row++) starts[cells[row] + 1]++;
  for (let cell = 0; cell < count; cell++) starts[cell + 1] += starts[cell];
  const next = starts.slice();
  const order = new Uint32Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    order[next[cell]] = row;
    next[cell]++;
  }
  return { starts, order };
}

/** Rows, each with its key beside it, so that a pass of the sort reads memory in order. */
interface Keyed {
  rows: Uint32Array<ArrayBuffer>;
  keys: Uint32Array;
}

function sortByDigit({ rows, keys }: Keyed, shift: number, sorted: Keyed): void {
  const mask = (1 << DIGIT_BITS) - 1;
  const next = new Uint32Array(mask + 2);
  for (let i = 0; i < keys.length; i++) next[((keys[i] >>> shift) & mask) + 1]++;
  for (let digit = 0; digit < mask; digit++) next[digit + 1] += next[digit];
  for (let i = 0; i < keys.length; i++) {
    const place = next[(keys[i] >>> shift) & mask]++;
    sorted.rows[place] = rows[i];
    sorted.keys[place] = keys[i];
  }
}

/**
 * A radix sort of rows by their keys, which keeps the order of ties. It is several times as fast as the native sort.
 * It overwrites `rows`.
 */
export function sortByKey(rows: Uint32Array<ArrayBuffer>, keys: Uint32Array): Uint32Array<ArrayBuffer> {
  let sorted: Keyed = { rows, keys: new Uint32Array(rows.length) };
  let spare: Keyed = { rows: new Uint32Array(rows.length), keys: new Uint32Array(rows.length) };
  let usedBits = 0;
  for (let i = 0; i < rows.length; i++) {
    sorted.keys[i] = keys[rows[i]];
    usedBits |= sorted.keys[i];
  }
  for (let shift = 0; shift < 32 - Math.clz32(usedBits); shift += DIGIT_BITS) {
    sortByDigit(sorted, shift, spare);
    [sorted, spare] = [spare, sorted];
  }
  return sorted.rows;
}
