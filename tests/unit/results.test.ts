import { expect, test } from 'vitest';
import { chapman } from '../../src/matching/abundance.ts';
import { tableOf } from './bound-project.ts';
import { cropsCalled, HERD, judge, matched, photoCalled } from './toy-whales.ts';

const TABLE = tableOf(
  'image,individual,date,sex,quality',
  '1-1-0.gif,MN007,2014-07-25,F,5',
  '1-2-0.gif,,2015-08-03,,2',
  '1-3-0.gif,,2015-08-04,,2',
  '2-1-0.gif,MN012,2014-07-25,male,4',
  '2-2-0.gif,,2016,,4',
  '3-1-0.gif,,2016-07-01,,4',
  '3-1-1.gif,,2016-07-01,,4',
);
const YEARS = [2014, 2015, 2016].map((year) => ({ from: `${year}-01-01`, to: `${year}-12-31` }));

async function surveyed() {
  const toy = await matched([...HERD, '3-1-1']);
  await toy.importCatalogue(TABLE);
  await judge(toy, '1-1-0', '1-2-0', 'same');
  await judge(toy, '1-1-0', '1-3-0', 'same');
  await judge(toy, '2-1-0', '2-2-0', 'same');
  return toy;
}
const textOf = async (file) => (await (await file).text()).trim().split('\r\n').slice(1);

test('Chapman’s estimate agrees with published worked examples', () => {
  // Both are as the R package FSA quotes them. The first is box 2.1 of Krebs (1989).
  expect(Math.round(chapman({ first: 948, second: 421, both: 167 }).estimate)).toBe(2383);
  // Box 11.2 of Pine and others (2013) gives the normal interval too.
  const { estimate, standardError } = chapman({ first: 421, second: 332, both: 88 });
  expect([-1.96, 0, 1.96].map((z) => Math.round(estimate + z * standardError))).toEqual([1330, 1578, 1826]);
});

test('the interval never falls below the animals that were seen, and no recapture gives no estimate', () => {
  // By hand: 19 seen, 40.5 unseen, a variance of 816.75, and so a factor of 3.476.
  const { estimate, low, high } = chapman({ first: 10, second: 10, both: 1 });
  expect([estimate, low, high].map((value) => value.toFixed(0))).toEqual(['60', '31', '160']);
  expect(chapman({ first: 5, second: 9, both: 5 })).toMatchObject({ estimate: 9, low: 9, high: 9 });
  expect(chapman({ first: 10, second: 10, both: 0 })).toBeUndefined();
});

test('capture histories count only what a person decided, and say what they leave out', async () => {
  const toy = await surveyed();
  const lines = (census, format = 'mark') => textOf(toy.exportHistories(census, format));
  expect(await toy.usualOccasions()).toEqual(YEARS);
  expect(await lines({})).toEqual(['110 1; /* MN007 */', '101 1; /* MN012 */']);
  expect(Object.fromEntries((await toy.previewHistories({})).leftOut)).toEqual({
    'not identified': 2,
    'with no date': 4,
  });

  // The two frames of whale 3 are one burst, and so one animal.
  const withSingles = await lines({ quality: 3, singles: true }, 'rmark');
  expect(withSingles).toEqual(['100 1 F MN007', '101 1 M MN012', expect.stringMatching(/^001 1 U 3_1_[01].gif$/)]);

  await toy.setAside((await photoCalled(toy, '2-2-0')).image, true);
  expect(await lines({})).toContain('100 1; /* MN012 */');
  const overlapping = [YEARS[0], { from: '2014-12-31', to: '2015-06-01' }];
  await expect(lines({ occasions: overlapping })).rejects.toThrow(/overlap on 2014-12-31/);
});

test('results use one view, and the choices outlast a reload', async () => {
  const toy = await surveyed();
  const [side] = await cropsCalled(toy, '2-2-0');
  await toy.describePhoto(side, { view: 'left' });
  expect(await textOf(toy.exportHistories({}, 'mark'))).toEqual(['110 1; /* MN007 */', '100 1; /* MN012 */']);
  await toy.setCensus({ view: 'left', occasions: YEARS.slice(1) });
  const again = await toy.reload();
  const { census } = (await again.overview()).settings;
  expect(await textOf(again.exportHistories(census, 'mark'))).toEqual(['01 1; /* MN012 */']);
});

test('the discovery curve, the table of years and the estimate follow from the same encounters', async () => {
  const toy = await surveyed();
  expect(await textOf(toy.exportDiscovery({}))).toEqual([
    '2014-07-25,2,2',
    '2015-08-03,3,2',
    '2015-08-04,4,2',
    '2016,5,2',
  ]);
  expect(await textOf(toy.exportYears({}))).toEqual(['MN007,,1,2,0', 'MN012,,1,0,1']);
  const census = { singles: true, compared: ['2014-01-01', '2016-01-01'] };
  expect(await toy.estimateAbundance(census)).toMatchObject({
    first: 2,
    second: 2,
    both: 1,
    abundance: { estimate: 3.5 },
  });
});
