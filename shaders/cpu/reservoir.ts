// Twin of top-k.wgsl. Keys of (distance << 32 | row) collect in a query's reservoir, which is cut back to the best k
// whenever it holds twice as many. Unlike a heap's, the work has few branches that a processor can guess wrongly.
// A reservoir is the number of its keys, the largest distance that can still get in, and then the keys.

const HEADER: usize = 8;
/** Insertion is the quicker way to sort this many bytes. */
const SHORT: usize = 8 * 8;

export function reservoirBytes(k: usize): usize {
  return HEADER + 2 * k * 8;
}

/** Each takes its limit from `limits`. */
export function emptyReservoirs(reservoirs: usize, rows: usize, k: usize, limits: usize): void {
  for (let row: usize = 0; row < rows; row++)
    store<u64>(reservoirs + row * reservoirBytes(k), (<u64>load<u32>(limits + row * 4)) << 32);
}

/** Moves the keys below a pivot before it and the others after it, and gives its address. No two keys are equal. */
function partition(start: usize, end: usize): usize {
  const last = end - 8;
  const middle = start + (((end - start) >> 4) << 3);
  const a = load<u64>(start);
  const b = load<u64>(middle);
  const c = load<u64>(last);
  const median = select<usize>(middle, select<usize>(last, start, a < b == a < c), a < b == b < c);
  const pivot = load<u64>(median);
  store<u64>(median, c);
  let boundary = start;
  for (let at = start; at < last; at += 8) {
    const key = load<u64>(at);
    store<u64>(at, load<u64>(boundary));
    store<u64>(boundary, key);
    boundary += (<usize>(key < pivot)) << 3;
  }
  store<u64>(last, load<u64>(boundary));
  store<u64>(boundary, pivot);
  return boundary;
}

function keepBest(reservoir: usize, k: usize): void {
  let start = reservoir + HEADER;
  let end = start + load<usize>(reservoir) * 8;
  const kth = start + (k - 1) * 8;
  while (end - start > 8) {
    const pivot = partition(start, end);
    if (pivot == kth) break;
    if (pivot < kth) start = pivot + 8;
    else end = pivot;
  }
  store<u32>(reservoir, k);
  store<u32>(reservoir, load<u32>(kth, 4), 4);
}

export function addKey(reservoir: usize, k: usize, key: u64): void {
  if (k == 1) {
    // The commonest search, that of k-means, has nothing to select among.
    const best = load<usize>(reservoir) ? min(key, load<u64>(reservoir, HEADER)) : key;
    store<u64>(reservoir, (best & 0xffffffff00000000) | 1);
    store<u64>(reservoir, best, HEADER);
    return;
  }
  const count = load<usize>(reservoir) + 1;
  store<u64>(reservoir + count * 8, key);
  store<usize>(reservoir, count);
  if (count == 2 * k) keepBest(reservoir, k);
}

/** Sorts the keys from `start` to `end`, or at least puts the best of them in order before `wanted`. */
function sort(start: usize, end: usize, wanted: usize): void {
  while (end - start > SHORT) {
    const pivot = partition(start, end);
    if (pivot < wanted) sort(pivot + 8, end, wanted);
    end = pivot;
  }
  for (let next = start + 8; next < end; next += 8) {
    const key = load<u64>(next);
    let at = next;
    for (; at > start && load<u64>(at - 8) > key; at -= 8) store<u64>(at, load<u64>(at - 8));
    store<u64>(at, key);
  }
}

/** Leaves, at the same address, k keys for each query: its best in order, and then keys with every bit set. */
export function sortReservoirs(reservoirs: usize, rows: usize, k: usize): void {
  for (let row: usize = 0; row < rows; row++) {
    const reservoir = reservoirs + row * reservoirBytes(k);
    const keys = reservoir + HEADER;
    const count = load<usize>(reservoir);
    sort(keys, keys + count * 8, keys + k * 8);
    const out = reservoirs + row * k * 8;
    for (let at: usize = 0; at < k; at++)
      store<u64>(out + at * 8, at < count ? load<u64>(keys + at * 8) : u64.MAX_VALUE);
  }
}
