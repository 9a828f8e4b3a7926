/**
 * For values just read from IndexedDB. Chromium hands out a stored Blob before it has registered it, and kills a tab that
 * slices or joins one in between. A fetch waits for that, and Blobs are registered in order, so the last stands for all.
 */
export async function registered<Value>(values: Value[]): Promise<Value[]> {
  const last = values.findLast((value) => value instanceof Blob);
  if (last) {
    const url = URL.createObjectURL(last);
    // A Blob that cannot be read fails where it is used.
    await fetch(url).then(
      ({ body }) => body?.cancel(),
      () => undefined,
    );
    URL.revokeObjectURL(url);
  }
  return values;
}
