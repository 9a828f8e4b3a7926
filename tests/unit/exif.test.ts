import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readExif } from '../../src/formats/exif.ts';

const factsOf = (name) => readExif(new Uint8Array(readFileSync(`${import.meta.dirname}/../fixtures/images/${name}`)));

test('a photo gives the date, position and photographer that Pillow wrote into it', () => {
  expect(factsOf('with-position.jpg')).toEqual({
    date: '2014-08-03',
    time: '14:25',
    second: 59,
    latitude: -17.5,
    longitude: -149.75,
    credit: 'Survey boat',
  });
});

test('a photo with no such records gives none', () => {
  expect(factsOf('flag.jpg')).toEqual({});
  expect(factsOf('flag.bmp')).toEqual({});
});

test('a photo that has only XMP gives its date and photographer', () => {
  expect(factsOf('xmp-only.jpg')).toEqual({ date: '2018-07-14', time: '09:00', second: 0, credit: 'Survey boat' });
});
