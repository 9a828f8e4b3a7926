import { expect, test } from 'vitest';
import { readCatalogue } from '../../src/formats/catalogue-table.ts';
import { readCoordinate } from '../../src/formats/coordinates.ts';
import { tableOf } from './bound-project.ts';

const read = (...lines) => readCatalogue(tableOf(...lines));
const firstRow = async (...lines) => (await read(...lines)).rows[0];

test.each([
  [`42 deg 30' 36.00" N`, 42.51],
  [`42°30.6'S`, -42.51],
  ['S 42 30,6', -42.51],
  ['42°30′36″', 42.51],
  ['−0° 30′', -0.5],
  ['42.510 south', -42.51],
  ['42,510', 42.51],
  ['5e-7', 5e-7],
  ['4.251E+01', 42.51],
])('the latitude %s', (cell, degrees) => expect(readCoordinate(cell, 'latitude')).toBeCloseTo(degrees, 9));

test.each([
  ['42 75 N', /not a latitude/],
  ['42.5 30', /not a latitude/],
  ['about 42', /not a latitude/],
  ['70.25 W', /swapped/],
  ['-42 N', /minus/],
  ['4230.6', /from -90 to 90/],
])('the latitude %s is refused', (cell, cause) => expect(() => readCoordinate(cell, 'latitude')).toThrow(cause));

test.each([
  ['Year,Month,Day', '2019,8,3', { date: '2019-08-03' }],
  ['day,month,year,time', '3,Aug,2019,2:05 pm', { date: '2019-08-03', time: '14:05' }],
  ['year,month,date', '2019.0,8.0,3', { date: '2019-08-03' }],
  ['year,month,day', '2019,8,NA', { date: '2019-08' }],
  ['date,year', ',2019', { date: '2019' }],
  ['Encounter.year,Encounter.hour,Encounter.minutes', '2019,0,5', { date: '2019', time: '00:05' }],
  ['DateTimeOriginal,Artist', '2019:08:03 10:00:00,Ann', { date: '2019-08-03', time: '10:00', credit: 'Ann' }],
  [
    'GPSLatitude,GPSLatitudeRef,GPSLongitude,GPSLongitudeRef',
    '42.5,South,70.25,W',
    { latitude: -42.5, longitude: -70.25 },
  ],
])('the facts under %s', async (header, row, facts) =>
  expect((await firstRow(`image,${header}`, `a.jpg,${row}`)).facts).toEqual(facts),
);

test.each([
  ['year,month,day', '2019,,3', /not a date/],
  ['year,month,day', '2019,2,30', /not a date/],
  ['lat,lon', '42,', /both/],
])('%s of %s is refused', async (header, row, cause) =>
  expect((await firstRow(`image,${header}`, `a.jpg,${row}`)).problem).toMatch(cause),
);

test('a Wildbook row has all its photos', async () => {
  const header = 'Encounter.mediaAsset0,Encounter.mediaAsset1,MarkedIndividual.individualID,MarkedIndividual.nickname';
  expect(
    await firstRow(`${header},Encounter.sex,Encounter.behavior`, 'a.jpg,b.jpg,HW01,Notch,female,Feeding'),
  ).toMatchObject({
    images: ['a.jpg', 'b.jpg'],
    individual: 'HW01',
    details: { name: 'Notch', sex: 'female' },
    columns: { 'Encounter.behavior': 'Feeding' },
  });
});

test('placeholders are no animal, and the report names them', async () => {
  const ids = ['new_whale', 'Unknown', 'UNID', 'no ID', '?', '-1', 'Newt', 'U12'];
  const { rows, notes } = await read('Image,Id', ...ids.map((id, i) => `${i}.jpg,${id}`));
  expect(rows.map(({ individual }) => individual)).toEqual(['', '', '', '', '', '', 'Newt', 'U12']);
  expect(notes).toEqual([expect.stringContaining('“new_whale”')]);
});

test('what Baleen cannot read as its own is kept as the curator’s, and the report says so', async () => {
  const { rows, notes } = await read('id,image,quality,sex,Boat,', '1,a.jpg,3,F?,Ann,x', '2,b.jpg,9,,,', '3,c.jpg,,,,');
  expect(rows[0]).toMatchObject({ individual: '', columns: { id: '1', quality: '3', sex: 'F?', Boat: 'Ann' } });
  expect(rows[0].grades).toEqual({});
  expect(notes.join(' ')).toMatch(
    /“quality” has “9”.*“id” only numbers.*“sex” was kept.*“Boat”.*Column 6 has no heading/,
  );
});
