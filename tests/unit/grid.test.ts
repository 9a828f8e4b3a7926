import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CAPTION_LINE, fitTiles, GAP, inView } from '../../src/ui/grid/layout.ts';
import { pictureFilter } from '../../src/ui/grid/picture-filter.ts';
import { scaleBar } from '../../src/ui/grid/scale-bar.ts';
import { findSpeck } from '../../src/ui/grid/specks.ts';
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

test('with any tile size and captions, a whole row fits, and only rows on screen count as shown', () => {
  const length = (min, max) => fc.integer({ min, max });
  const choices = fc.record({ chosen: fc.constantFrom(0, 64, 280), lines: fc.nat(3) });
  fc.assert(
    fc.property(length(1, 500), length(200, 2000), length(84, 900), choices, (images, width, room, choice) => {
      const height = room + choice.lines * CAPTION_LINE;
      const layout = fitTiles(images, width, height, choice);
      const rows = inView(layout, 0, height).end / layout.columns;
      expect(layout.columns * (layout.tile + GAP) - GAP).toBeLessThanOrEqual(width);
      expect(rows).toBeGreaterThanOrEqual(1);
      expect((rows - 0.1) * (layout.tile + choice.lines * CAPTION_LINE + GAP)).toBeLessThanOrEqual(height + 1e-9);
    }),
    { seed: 5, numRuns: 1000 },
  );
});

test('a scale bar has a round length that fits', () => {
  expect(scaleBar(0.01, 300)).toEqual({ millimetres: 2, pixels: 200 });
  expect(scaleBar(0.0001, 700)).toEqual({ millimetres: 0.05, pixels: 500 });
  expect(scaleBar(0.125, 100)).toEqual({ millimetres: 10, pixels: 80 });
});

test.each([0, 0.8, 1])('contrast keeps a background of %d, and multiplies differences from it', (background) => {
  const [brightness, contrast] = pictureFilter({ contrast: 3, invert: false }, background).match(/[\d.]+/g);
  const filtered = (value) => (value * brightness - 0.5) * contrast + 0.5;
  expect(filtered(background)).toBeCloseTo(background);
  expect(filtered(background - 0.1)).toBeCloseTo(background - 0.3);
});

test('a speck is found only if nothing else is in the frame', () => {
  const frame = { data: new Uint8ClampedArray(4 * 100 * 60).fill(250), width: 100, height: 60 };
  const mark = (x, y, grey) => frame.data.fill(grey, 4 * (100 * y + x), 4 * (100 * y + x) + 3);
  expect(findSpeck(frame)).toBeUndefined();
  mark(70, 10, 0);
  mark(77, 13, 0);
  mark(5, 50, 245);
  expect(findSpeck(frame)).toEqual({ x: 74, y: 12, side: 8 });
  mark(5, 50, 230);
  expect(findSpeck(frame)).toBeUndefined();
});
