import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  acceptPage,
  isFinished,
  refusePage,
  setStepwise,
  startSearch,
  trimPage,
} from '../../src/sorting/page-search.ts';

function play(search, judge) {
  const shown = [];
  while (!isFinished(search)) {
    shown.push(search.page);
    search = judge(search.page)(search);
  }
  return { shown, search };
}

const goodUpTo = (good) => (page) => (page < good ? acceptPage : refusePage);

test.each([
  [0, [0]],
  [1, [0, 1]],
  [10, [0, 1, 3, 7, 15, 9, 12, 10]],
  [100, [0, 1, 3, 7, 15, 31, 63, 127, 79, 103, 85, 94, 99, 101, 100]],
  [2000, [0, 1, 3, 7, 15, 31, 63, 127, 255, 511, 1023, 1999]],
])('with %i good pages of 2,000 it shows the pages that MorphoCluster does', (good, pages) => {
  expect(play(startSearch(100_000, 50), goodUpTo(good)).shown).toEqual(pages);
});

test('it finds any boundary, never shows a page twice, and stays inside the ranking', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 300 }), fc.nat(300), fc.uniqueArray(fc.nat(40)), (pages, good, mixed) => {
      const judge = (page) => (page < good && mixed.includes(page) ? trimPage : goodUpTo(good)(page));
      const { shown, search } = play(startSearch(pages * 10 - 3, 10), judge);
      expect(search.low).toBe(Math.min(good, pages));
      expect(new Set(shown).size).toBe(shown.length);
      expect(Math.max(...shown)).toBeLessThan(pages);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('after a mixed page it goes back over those it leapt, then steps past the mixed one', () => {
  const judge = (page) => (page === 7 ? trimPage : goodUpTo(9)(page));
  expect(play(startSearch(5000, 50), judge).shown).toEqual([0, 1, 3, 7, 4, 5, 6, 8, 9]);
});

test('leaving page-by-page mode leaps again', () => {
  let search = setStepwise(startSearch(5000, 50), true);
  search = acceptPage(acceptPage(acceptPage(search)));
  expect(play(setStepwise(search, false), goodUpTo(10)).shown.slice(0, 4)).toEqual([3, 4, 6, 10]);
});
