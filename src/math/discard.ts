/**
 * Frees a large array that nothing will read again. Left to the garbage collector, it can stay for minutes.
 * Use it only on an array that this thread made. Chromium keeps one that came in a message until the next full
 * collection, and discarding it puts that collection off.
 */
export function discard({ buffer }: ArrayBufferView): void {
  (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}
