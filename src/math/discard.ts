/** Frees a large array that nothing will read again. Left to the garbage collector, it can stay for minutes. */
export function discard({ buffer }: ArrayBufferView): void {
  (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}
