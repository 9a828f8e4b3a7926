import { expect, test } from 'vitest';
import { computeChooser, timeAssigning } from '../../src/compute/choosing.ts';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';

/** As on a real device, closing a path reports it as lost. */
function machineWith(times) {
  const open = new Map();
  const opener = (path) => async (onLost) => {
    open.set(path, onLost);
    const close = () => open.delete(path) && onLost();
    return { compute: { path }, close };
  };
  const paths = { gpu: opener('gpu'), cpu: opener('cpu') };
  return { open, compute: computeChooser(paths, undefined, async ({ path }) => times[path]) };
}

test('the quicker path is kept, and the other closed', async () => {
  const slow = machineWith({ gpu: 30, cpu: 10 });
  const first = await slow.compute();
  expect(first).toEqual({ path: 'cpu', whyNotGpu: 'The graphics card took 3.0 times as long.' });
  expect([...slow.open.keys()]).toEqual(['cpu']);
  expect(await slow.compute()).toBe(first);
  expect(await timeAssigning(inProcessCompute())).toBeGreaterThan(0);
});

test('a graphics card that is lost once is opened again, and after twice it is not', async () => {
  const { open, compute } = machineWith({ gpu: 1, cpu: 10 });
  for (let loss = 0; loss < 2; loss++) {
    expect(await compute()).toEqual({ path: 'gpu' });
    open.get('gpu')();
  }
  expect(await compute()).toEqual({ path: 'cpu', whyNotGpu: 'The graphics card kept stopping.' });
});
