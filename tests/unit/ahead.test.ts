import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { mapAhead } from '../../src/math/ahead.ts';

const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

test('results come in order, with a few under way at once', async () => {
  const results = [];
  let started = 0;
  let mostAhead = 0;
  async function square(item) {
    started++;
    mostAhead = Math.max(mostAhead, started - results.length);
    await after(8 - item);
    return item * item;
  }
  for await (const pair of mapAhead(range(8), square)) results.push(pair);
  expect(results).toEqual(range(8).map((item) => [item, item * item]));
  expect(mostAhead).toBe(3);
});

test('the first failure in order ends the loop, even if a later one came sooner', async () => {
  const results = [];
  async function failAfterFirst(item) {
    await after(item === 1 ? 10 : 0);
    if (item > 0) throw new Error(`Item ${item}`);
  }
  async function loop() {
    for await (const [item] of mapAhead(range(5), failAfterFirst)) results.push(item);
  }
  await expect(loop()).rejects.toThrow('Item 1');
  expect(results).toEqual([0]);
});
