import { expect, test } from 'vitest';
import { areComparable, viewOf } from '../../src/matching/views.ts';
import { boundProject } from './bound-project.ts';
import { drawingMachine, HERD, matchAgain, matched, photoCalled, photos, queue, run } from './toy-whales.ts';

const GENERAL = { preset: 'general', method: 'default' };

async function setView(toy, name, view) {
  const { image } = await photoCalled(toy, name);
  await toy.describePhoto(toy.project.crops.byImage().get(image)[0].id, { view });
}

const offered = async (toy) => [...(await run(toy)), ...(await queue(toy, 'best', 1000))];

test('an unset view is a fluke only among flukes, and an unknown view is like any', () => {
  expect([viewOf(undefined, 'flukes'), viewOf(undefined, 'general')]).toEqual(['fluke', undefined]);
  expect(viewOf('left', 'flukes')).toBe('left');
  expect([areComparable('left', 'left'), areComparable('left', undefined)]).toEqual([true, true]);
  expect(areComparable('left', 'right')).toBe(false);
});

test('unlike views leave the ranking at once, and come back on an undo', async () => {
  const toy = await matched(HERD, GENERAL);
  const before = await offered(toy);
  await setView(toy, '1-1-0', 'left');
  expect(await offered(toy)).toEqual(before);
  await setView(toy, '1-2-0', 'right');
  const after = await offered(toy);
  expect(after).not.toContain('1-1-0 1-2-0');
  expect(after).toEqual(expect.arrayContaining(['1-1-0 1-3-0', '1-2-0 1-3-0']));
  await toy.reverse('undo');
  expect(await offered(toy)).toEqual(before);
});

test('a frame of unknown view does not join a left side to a right one in a burst', async () => {
  const toy = await matched([...HERD, '2-1-1', '2-1-2'], GENERAL);
  expect(await queue(toy, 'bursts', 100)).toHaveLength(2);
  await setView(toy, '2-1-1', 'left');
  await setView(toy, '2-1-2', 'right');
  expect(await queue(toy, 'bursts', 100)).toEqual([]);
  expect(await offered(await matchAgain(toy))).not.toContain('2-1-1 2-1-2');
});

test('a search for flukes leaves the sides alone, until they are flukes again', async () => {
  const toy = await (await boundProject('match', drawingMachine)).drop(photos(...HERD));
  await setView(toy, '2-1-0', 'left');
  await setView(toy, '2-2-0', 'left');
  await matchAgain(toy);
  expect(toy.machine).toMatchObject({ extracted: 8, searched: 8 });
  expect((await offered(toy)).filter((pair) => /2-[12]-0/.test(pair))).toEqual([]);
  expect((await toy.overview()).unsearched).toBe(0);

  await setView(toy, '2-1-0', 'fluke');
  await setView(toy, '2-2-0', undefined);
  expect((await toy.overview()).unsearched).toBe(2);
  expect(await offered(await matchAgain(toy))).toContain('2-1-0 2-2-0');
});
