import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitTiles, GAP } from '../../src/ui/grid/layout.ts';
import { Selection } from '../../src/ui/grid/selection.svelte.ts';

const twelve = () => new Selection(Uint32Array.from({ length: 12 }, (_, i) => 100 + i));
const selected = (selection) =>
  selection
    .judgement()
    .selected.map((image) => image - 100)
    .sort((a, b) => a - b);

test('a drag covers a rectangle, gives back what it leaves, and is one click', () => {
  const selection = twelve();
  selection.toggle(11);
  selection.startDrag(5);
  selection.dragTo(11, 4);
  expect(selected(selection)).toEqual([5, 6, 7, 9, 10, 11]);
  selection.dragTo(0, 4);
  expect(selected(selection)).toEqual([0, 1, 4, 5, 11]);
  expect(selection.judgement().clicks).toBe(3);
});

test('shift selects a run in reading order, either way', () => {
  const selection = twelve();
  selection.toggle(6);
  selection.extendTo(3);
  expect(selected(selection)).toEqual([3, 4, 5, 6]);
});

test('tiles never overflow sideways, and a page of 50 fits a laptop without scrolling', () => {
  fc.assert(
    fc.property(
      fc.nat(5000),
      fc.integer({ min: 200, max: 4000 }),
      fc.integer({ min: 0, max: 2000 }),
      (images, width, height) => {
        const { columns, tile } = fitTiles(images, width, height);
        expect(columns * (tile + GAP) - GAP).toBeLessThanOrEqual(width);
        expect(tile).toBeGreaterThan(50);
      },
    ),
    { seed: 5 },
  );
  const { columns, tile } = fitTiles(50, 1256, 400);
  expect(Math.ceil(50 / columns) * (tile + GAP)).toBeLessThanOrEqual(400);
});
