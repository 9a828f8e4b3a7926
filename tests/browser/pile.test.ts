import { range, shuffler } from 'd3-array';
import { expect, test } from 'vitest';
import { descriptors, sliceDescriptors } from '../../src/math/neighbours.ts';
import { Pile } from '../../src/math/pile.ts';
import { seededRandom } from '../../src/math/random.ts';

const COLUMNS = 8;
const rowOf = (number) => range(COLUMNS).map((column) => number - column);

/** In slabs of four rows, filled three rows at a time. */
function pileOf(rows) {
  const all = descriptors(rows, COLUMNS, Int8Array.from(range(rows).flatMap(rowOf)));
  const pile = new Pile(rows, COLUMNS, 2);
  for (const first of range(0, rows, 3)) pile.put(first, sliceDescriptors(all, first, first + 3));
  return pile;
}

test.each([1, 4, 5, 16, 37, 100])('a pile of %i rows comes out in the order that it was given', (rows) => {
  for (const run of [1, 3, 4, 9, 200]) {
    const pile = pileOf(rows);
    const order = shuffler(seededRandom(run))(range(rows));
    expect([...pile.pick(order).values]).toEqual(order.flatMap(rowOf));
    pile.reorder(Uint32Array.from(order));
    const taken = range(0, rows, run).flatMap((first) => [...pile.takeOut(first, first + run).values]);
    expect(taken).toEqual(order.flatMap(rowOf));
  }
});

test('a pile frees each slab once all of it has been taken', () => {
  const pile = pileOf(10);
  const rowsHeld = () => pile.slabs.map(({ values }) => values.length / COLUMNS);
  pile.takeOut(0, 6);
  expect(rowsHeld()).toEqual([0, 4, 2]);
  pile.takeOut(6, 12);
  expect(rowsHeld()).toEqual([0, 0, 0]);
});
