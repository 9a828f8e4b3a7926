import { cross } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tableOf } from './pair-tables.ts';

// The numbers lie on both sides of each digit of the sort, and the scores differ in either word of their bits.
const CROPS = [0, 1, 2, 2047, 2048, 70_000, 5_000_000];
const crop = fc.constantFrom(...CROPS);
const score = fc.oneof(fc.constantFrom(0, 0.5, 0.5 + 2 ** -50, 1), fc.double({ min: 0, max: 1, noNaN: true }));
const lists = fc.array(fc.record({ a: crop, b: crop, score }), { maxLength: 30 });

const keyOf = (a, b) => [Math.min(a, b), Math.max(a, b)].join();

function bestOfEach(pairs) {
  const best = new Map();
  for (const { a, b, score } of pairs) best.set(keyOf(a, b), Math.max(score, best.get(keyOf(a, b)) ?? 0));
  return best;
}

test('joined tables rank and look up as plain maps do', () => {
  const property = fc.property(lists, lists, (first, second) => {
    const table = tableOf(first).joined(tableOf(second), (others, own = 3) => 2 * others + own);
    const expected = bestOfEach(first);
    for (const [key, others] of bestOfEach(second)) expected.set(key, 2 * others + (expected.get(key) ?? 3));

    const listed = Array.from(expected, ([key, score]) => {
      const [a, b] = key.split(',').map(Number);
      return { a, b, score };
    });
    expect([...table.bestFirst()]).toEqual(listed.sort((x, y) => y.score - x.score || x.a - y.a || x.b - y.b));
    for (const [a, b] of cross(CROPS, CROPS)) expect(table.scores[table.placeOf(a, b)]).toBe(expected.get(keyOf(a, b)));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
