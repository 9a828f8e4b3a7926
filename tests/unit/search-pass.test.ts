import { expect, test } from 'vitest';
import { FRAME } from '../../src/matching/features.ts';
import { descriptors } from '../../src/math/neighbours.ts';
import { Job } from '../../src/project/core/running-job.ts';
import { SearchLog } from '../../src/project/match/search/search-log.ts';
import { runPass } from '../../src/project/match/search/searching.ts';

test('the batch that ends after a pause renews the ranking', async () => {
  const searches = new SearchLog({ entries: async () => [], putAll: async () => undefined });
  const parts = { searches, machine: { compute: async () => ({}) }, settings: { current: { seed: 0 } } };
  const job = new Job('match', () => undefined);
  const waiting = [];
  const search = (batch) =>
    new Promise((resolve) => waiting.push(() => resolve(batch.map(() => ({ matches: [], tried: 0, passed: 0 })))));
  const pass = {
    name: 'marks',
    // So many that one batch does not renew the ranking by itself.
    crops: Array.from({ length: 1000 }, (_, image) => ({ image, signature: String(image) })),
    features: async () => ({ frames: new Float32Array(1000 * FRAME), descriptors: descriptors(1000, 4) }),
    openSearcher: async () => ({ search, release() {} }),
  };
  const running = runPass(parts, pass, job);
  await expect.poll(() => waiting.length).toBe(2);

  job.pause();
  waiting[0]();
  await expect.poll(() => job.status.done).toBe(8);
  const { version } = searches;
  waiting[1]();
  await expect.poll(() => job.status.done).toBe(16);
  expect(searches.version).toBeGreaterThan(version);

  job.stop();
  await expect(running).rejects.toThrow('stopped');
});
