import { expect, test } from 'vitest';
import { dateReader } from '../../src/formats/dates.ts';
import { occasionOf } from '../../src/matching/capture-histories.ts';

test.each([
  '2014-08-03',
  '2014/8/3',
  '20140803',
  '2014:08:03 14:05:59',
  '2014-08-03T14:05:00+03:00',
  '3.8.2014',
  '3 Aug 2014',
  'August 3, 2014',
  '03-AUG-2014 2:05 PM',
])('%s is the third of August', (cell) => {
  expect(dateReader([cell])(cell)).toEqual({ date: '2014-08-03', ...(cell.includes(':') && { time: '14:05' }) });
});

test('the rest of the column says whether a date starts with its day, or else it is refused', () => {
  expect(dateReader(['25/07/2014'])('03/08/2014').date).toBe('2014-08-03');
  expect(dateReader(['07/25/2014'])('03/08/2014').date).toBe('2014-03-08');
  for (const column of [[], ['25/07/2014', '07/25/2014']])
    expect(() => dateReader(column)('03/08/2014')).toThrow(/could start with its day or its month/);
});

test.each(['2014-02-30', '3/8/14', 'spring', '41854'])('%s is not a date', (cell) => {
  expect(() => dateReader([])(cell)).toThrow(/not a date/);
});

test('a month or a year belongs only to an occasion that covers all of it', () => {
  const occasions = [
    { from: '2014-07-01', to: '2014-08-30' },
    { from: '2015-01-01', to: '2015-12-31' },
  ];
  expect(['2014-07', '2014-08', '2014', '2015'].map((date) => occasionOf(date, occasions))).toEqual([0, -1, -1, 1]);
});
