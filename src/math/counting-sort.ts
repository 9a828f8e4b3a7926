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

/** A radix sort of rows by their keys, which keeps the order of ties. It is several times as fast as the native sort. */
export function sortByKey(rows: Uint32Array<ArrayBuffer>, keys: Uint32Array): Uint32Array<ArrayBuffer> {
  const digits = new Int32Array(rows.length);
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    for (let i = 0; i < rows.length; i++) digits[i] = (keys[rows[i]] >>> shift) & ((1 << DIGIT_BITS) - 1);
    const { order } = sortByCell(digits, 1 << DIGIT_BITS);
    for (let i = 0; i < rows.length; i++) order[i] = rows[order[i]];
    rows = order;
  }
  return rows;
}
