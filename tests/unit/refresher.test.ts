import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Refresher } from '../../src/ui/core/refresher.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A minute of a job that reports every 10 ms. `costOf` gives each refresh's time, by its number. */
async function afterAMinute(costOf) {
  const refresh = vi.fn(() => new Promise((done) => setTimeout(done, costOf(refresh.mock.calls.length))));
  const refresher = new Refresher(refresh);
  for (let ms = 0; ms < 60_000; ms += 10) {
    refresher.afterProgress();
    await vi.advanceTimersByTimeAsync(10);
  }
  return { refresher, calls: refresh.mock.calls };
}

test('a small project shows progress five times a second, even after one slow answer', async () => {
  const { calls } = await afterAMinute((call) => (call === 7 ? 150 : 1));
  expect(calls).toHaveLength(300);
});

test('a project that takes 100 ms to count shows progress every two seconds, and a change at once', async () => {
  const { refresher, calls } = await afterAMinute(() => 100);
  // Three come before its cost is known.
  expect(calls).toHaveLength(3 + 29);
  refresher.afterChange();
  await vi.advanceTimersByTimeAsync(200);
  expect(calls).toHaveLength(33);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(calls).toHaveLength(33);
});
