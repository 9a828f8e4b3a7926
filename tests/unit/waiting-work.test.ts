import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { inView } from '../../src/ui/grid/layout.ts';
import { Selection } from '../../src/ui/grid/selection.svelte.ts';
import { toyFiles, toyProject } from './toy-project.ts';
import { HERD, matchAgain, matched, photos } from './toy-whales.ts';

test('after a restart, growing is being worked out until the classifier is back', async () => {
  const before = await (await toyProject()).drop(toyFiles([100, 100]));
  const id = await before.moveImages({ selected: range(5), seen: [], clicks: 1 }, undefined, 'first');
  await before.stopGrowing(id);
  await before.cluster({ k: 1 });
  await before.passOver((await before.nextCandidate()).id, 'dismiss');
  await before.learned();

  const toy = await before.reload();
  expect(await toy.overview()).toMatchObject({ isPlanning: true, next: 'grow' });
  await toy.learned();
  expect(await toy.overview()).toMatchObject({ isPlanning: false, toGrow: (await before.overview()).toGrow });
});

test('review is not called exhausted while a photo is unsearched, or its match is open', async () => {
  const toy = await matched(HERD);
  const isOneWhale = ({ sides }) => sides[0].path[0] === sides[1].path[0];
  async function next() {
    const { a, b } = await toy.nextPair();
    return toy.viewPair(a, b);
  }
  for (let verdicts = 0; verdicts < 16; verdicts++) {
    const view = await next();
    await toy.judge([{ a: view.sides[0].id, b: view.sides[1].id, verdict: isOneWhale(view) ? 'same' : 'different' }]);
  }
  expect((await next()).isExhausted).toBe(true);

  await toy.drop(photos('3-2-0'), 'more/');
  expect((await next()).isExhausted).toBe(false);
  await matchAgain(toy);
  expect((await next()).isExhausted).toBe(false);
});

test('rows that a scroll leaps over are still to be shown', () => {
  const selection = new Selection(Uint32Array.from(range(50)));
  const layout = { columns: 5, tile: 64, pitch: 70 };
  for (const offset of [0, 490]) {
    const { start, end } = inView(layout, offset, 240);
    selection.markShown(start, end);
  }
  expect(selection.firstUnshown).toBe(15);
  expect(selection.unshown).toBe(20);
  expect(selection.hasMoreToShow).toBe(true);
});
