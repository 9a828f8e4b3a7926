import fc from 'fast-check';
import { expect, test } from 'vitest';
import { companionsOf, encountersOf, isOneSighting, kilometresBetween } from '../../src/matching/encounters.ts';

const DAY = '2015-08-03';
/** A degree of latitude is 111 km. */
const north = (kilometres) => ({ latitude: kilometres / 111.2, longitude: 0 });
const named = (facts) => facts.map((own, i) => ({ id: 'abcdefgh'[i], date: DAY, ...own }));
const spelt = (encounters) =>
  encounters
    .map((crops) =>
      crops
        .map(({ id }) => id)
        .sort()
        .join(''),
    )
    .sort();

test('distances agree with a known one, and cross the date line', () => {
  // Nashville to Los Angeles, the usual worked example: 2,886.44 km on a sphere of 6,371 km.
  const nashville = { latitude: 36.12, longitude: -86.67 };
  expect(kilometresBetween(nashville, { latitude: 33.94, longitude: -118.4 })).toBeCloseTo(2886.44, 1);
  expect(kilometresBetween({ latitude: 0, longitude: 179.99 }, { latitude: 0, longitude: -179.99 })).toBeLessThan(3);
});

test.each([
  ['one day in two places', [{ place: 'Bay' }, { place: 'Cape' }, { place: ' bay' }], ['ac', 'b']],
  ['two days in one place', [{ place: 'Bay' }, { place: 'Bay', date: '2015-08-04' }], ['a', 'b']],
  ['no day', [{ date: '2015' }, { date: '2015' }, { date: undefined }], ['a', 'b', 'c']],
  ['nothing says that the places differ', [{ place: 'Bay' }, north(0), {}], ['abc']],
  ['no place, beside two', [{ place: 'Bay' }, {}, { place: 'Cape' }, {}], ['a', 'bd', 'c']],
  ['far positions', [north(0), north(40), north(1), {}], ['ac', 'b', 'd']],
  ['a track', [north(0), north(16), north(8)], ['abc']],
  [
    'one name for far positions',
    [{ place: 'Bay', ...north(0) }, { place: 'Bay', ...north(40) }, { place: 'Bay' }],
    ['a', 'b', 'c'],
  ],
  [
    'half a place is completed',
    [{ place: 'Bay', ...north(0) }, { place: 'Cape', ...north(40) }, north(41), { place: 'Bay' }],
    ['ad', 'bc'],
  ],
])('encounters, in any order: %s', (_, facts, expected) => {
  const orders = fc.shuffledSubarray(named(facts), { minLength: facts.length });
  for (const crops of fc.sample(orders, { seed: 1, numRuns: 20 })) expect(spelt(encountersOf(crops))).toEqual(expected);
});

test.each([
  ['one photo', { id: 'a', date: undefined }, { id: 'a~2', date: undefined }, true],
  ['one place, soon after', { place: 'Bay', time: '09:50' }, { place: 'bay', time: '10:20' }, true],
  ['one place, later', { place: 'Bay', time: '09:50' }, { place: 'Bay', time: '10:21' }, false],
  ['no times', { place: 'Bay' }, { place: 'Bay' }, false],
  ['no places', { time: '10:00' }, { time: '10:00' }, false],
  ['near', { time: '10:00', ...north(0) }, { time: '10:00', ...north(0.5) }, true],
  [
    'apart in one bay',
    { time: '10:00', place: 'Bay', ...north(0) },
    { time: '10:00', place: 'Bay', ...north(5) },
    false,
  ],
])('a sighting: %s', (_, first, second, expected) => {
  const [a, b] = named([first, second]);
  expect([isOneSighting(a, b), isOneSighting(b, a)]).toEqual([expected, expected]);
});

test('a companion’s companion is not one', () => {
  const [a, b, c] = named(['10:00', '10:25', '10:50'].map((time) => ({ time, place: 'Bay' })));
  expect(companionsOf([a], [{ crops: [b] }, { crops: [c] }])).toEqual([{ crops: [b] }]);
});
