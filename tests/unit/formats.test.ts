import { createHash } from 'node:crypto';
import { zipSync } from 'fflate';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { writeCsv } from '../../src/formats/csv.ts';
import { readVectors } from '../../src/formats/npy.ts';
import { zipEntries } from '../../src/formats/zip.ts';
import { zipOf } from '../zips.ts';

async function unzip(bytes) {
  const files = {};
  for (const entry of await zipEntries(new Blob([bytes]))) {
    files[entry.path] = await entry.read().then(
      (content) => Buffer.from(content).toString('hex'),
      ({ message }) => message,
    );
  }
  return files;
}

describe('zip', () => {
  const noise = (length, seed) => createHash('shake128', { outputLength: length }).update(seed).digest();
  // Enough to cross several read blocks, with entries on both sides of the small-entry limit.
  const files = Object.fromEntries(
    [0, 1, 900, 2e5, 2e5, 2e5, 3e5, 2e5, 2e5].map((size, i) => [`é/${i}`, noise(size, `${i}`)]),
  );
  const expected = Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, bytes.toString('hex')]));

  test.each([{}, { level: 0 }, { zip64: true }, { dataDescriptor: false }])(
    'written with %o reads back',
    async (options) => {
      expect(await unzip(await zipOf(files, options))).toEqual(expected);
    },
  );

  test('another library’s zip reads back, without its folders and with slashes', async () => {
    expect(await unzip(zipSync({ empty: {}, 'a\\b': Uint8Array.of(1, 2) }))).toEqual({ 'a/b': '0102' });
  });

  test.each([20, 300_000])('a flipped bit in an entry of %i bytes costs only that entry', async (size) => {
    const zip = await zipOf({ bad: 'x'.repeat(size), good: 'A' }, { level: 0 });
    zip[zip.indexOf('xxxxxxxx') + 3] ^= 1;
    expect(await unzip(zip)).toEqual({ bad: 'Damaged in the zip', good: '41' });
  });

  test('a password is named as the cause', async () => {
    expect((await unzip(await zipOf({ a: 'A' }, { password: 'krill' }))).a).toMatch(/password/);
  });
});

describe('CSV', () => {
  const cells = ['=1+1', '+x', '-2', '@a', ' =b', '=c\nd', 'plain, "quoted"', 'egg<other', 'Ægir'];
  const read = async (reader) =>
    Papa.parse(await (await writeCsv(['h'], [[cells]], reader)).text(), { delimiter: ',' }).data[1];

  test('for a spreadsheet, formulas stay text and nothing else changes', async () => {
    expect(await read('spreadsheet')).toEqual([...cells.slice(0, 6).map((cell) => `'${cell}`), ...cells.slice(6)]);
  });

  test('for a program, every cell is as given', async () => expect(await read('program')).toEqual(cells));
});

describe('npy', () => {
  function npy(descr, fortran, shape, values) {
    const header = `{'descr': '${descr}', 'fortran_order': ${fortran}, 'shape': (${shape}), }`.padEnd(117) + '\n';
    return new Blob([Buffer.from('\x93NUMPY\x01\x00\x76\x00', 'latin1'), header, values]);
  }

  test('float64 in column order becomes float32 rows', async () => {
    const { rows, values } = await readVectors(npy('<f8', 'True', '2, 3', Float64Array.of(1, 4, 2, 5, 3, 6)));
    expect(rows).toBe(2);
    expect([...values]).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test.each([
    [npy('<f4', 'False', '2, 1', Float32Array.of(1, NaN)), /Row 2/],
    [npy('<f4', 'False', '2,', Float32Array.of(1, 2)), /rows and columns/],
    [npy('<f4', 'False', '9, 9', Float32Array.of(1, 2)), /cut short/],
    [new Blob(['id,x\n']), /not a NumPy/],
  ])('bad vectors are refused with the cause (%#)', (file, cause) => expect(readVectors(file)).rejects.toThrow(cause));
});
