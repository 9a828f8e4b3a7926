// A query keeps its k best in a max-heap, as keys of (distance << 32 | row).

export function replaceTop(heap: usize, size: usize, key: u64): void {
  let at: usize = 0;
  for (let child: usize = 1; child < size; child = 2 * at + 1) {
    const hasSibling = <i32>(child + 1 < size);
    const isSiblingLarger = <i32>(load<u64>(heap + child * 8, 8) > load<u64>(heap + child * 8));
    // Arithmetic, since a branch here would be mispredicted half the time.
    child += <usize>(hasSibling & isSiblingLarger);
    const larger = load<u64>(heap + child * 8);
    if (larger <= key) break;
    store<u64>(heap + at * 8, larger);
    at = child;
  }
  store<u64>(heap + at * 8, key);
}

export function sortHeaps(heaps: usize, rows: usize, k: usize): void {
  for (let heap = heaps; heap < heaps + rows * k * 8; heap += k * 8) {
    for (let size = k - 1; size > 0; size--) {
      const last = load<u64>(heap + size * 8);
      store<u64>(heap + size * 8, load<u64>(heap));
      replaceTop(heap, size, last);
    }
  }
}
