import { expect, onTestFinished, test } from 'vitest';

async function read(path) {
  const blob = await (await fetch(`/tests/fixtures/tables/${path}`)).blob();
  const worker = new Worker(new URL('./features.worker.ts', import.meta.url), { type: 'module' });
  onTestFinished(() => worker.terminate());
  worker.postMessage([
    { path, blob },
    ...(path.endsWith('.npy') ? [{ path: 'ids.txt', blob: new Blob(['a\nb']) }] : []),
  ]);
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
  });
}

test.each(['float16.h5', 'float16-big-endian.h5', 'float16.npy', 'float16-lists.parquet', 'float16-columns.parquet'])(
  '%s has the values that NumPy saved',
  async (path) => {
    expect(await read(path)).toEqual({ ids: ['a', 'b'], values: [1.5, -2, 2 ** -24, 65504, 0, 0.25] });
  },
);

test.each([
  ['complex.h5', 'features must be integers, or floating-point'],
  ['complex.npy', 'of the type <c8'],
  ['float16-big-endian.npy', 'of the type >f2'],
  ['text.parquet', 'must be lists of numbers'],
])('%s is refused for its type', async (path, reason) => {
  expect(await read(path)).toEqual({ error: expect.stringContaining(reason) });
});
