import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import writeXlsx from 'write-excel-file/universal';
import { readTable } from '../../src/formats/table.ts';
import { openXlsx } from '../../src/formats/xlsx.ts';
import { zipOf } from '../zips.ts';

const bytesOf = (name) => readFileSync(`${import.meta.dirname}/../fixtures/tables/${name}`);
const LABELS = { file: ['filename'], label: ['label'] };

async function rowsOf(blob) {
  const [sheet] = await openXlsx(blob);
  const rows = [];
  for await (const batch of sheet.rows()) rows.push(...batch.map((row) => Array.from(row, (cell) => cell ?? '')));
  return rows;
}

async function withSheet(xml) {
  return new Blob([await zipOf({ ...unzipSync(bytesOf('corner.xlsx')), 'xl/worksheets/sheet1.xml': xml })]);
}

test('a value in Excel’s last cell costs nothing, and the two real rows are read', async () => {
  const { rows } = await readTable({ path: 'corner.xlsx', blob: new Blob([bytesOf('corner.xlsx')]) }, LABELS);
  expect(rows).toMatchObject([{ line: 2, cells: { file: '0.png', label: 'fromxlsx' } }]);
});

test('cells read as XlsxWriter wrote them: rich text, dates from 1904, formulas and escapes', async () => {
  expect(await rowsOf(new Blob([bytesOf('cells-1904.xlsx')]))).toEqual([
    ['Copepoda & <co>', '2014-08-03', '2014-08-03T14:30:00', '12.5', 'true', 'ab', ' two\nlines _x0041_ 🐋'],
    [],
    ['', '', '0042'],
  ]);
});

test('any grid of text that another library writes is read back', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a0 &<>"\'é桡🐋'), minLength: 1 });
  const grid = fc.array(fc.array(cell, { minLength: 1, maxLength: 30 }), { minLength: 1 });
  const roundTrip = async (rows) => void expect(await rowsOf(await writeXlsx(rows).toBlob())).toEqual(rows);
  await fc.assert(fc.asyncProperty(grid, roundTrip), { seed: 1, numRuns: 20 });
});

test('a number keeps all its digits, and tags may have a prefix and no references', async () => {
  const sheet =
    '<x:worksheet><x:sheetData><x:row><x:c/><x:c><x:v>20240101123456789012</x:v></x:c></x:row></x:sheetData></x:worksheet>';
  expect(await rowsOf(await withSheet(sheet))).toEqual([['', '20240101123456789012']]);
});

test.each([
  ['a row past Excel’s last', '<worksheet><row r="999999999"/></worksheet>'],
  ['a column past Excel’s last', '<worksheet><row><c r="ZZZZZZ1"><v>1</v></c></row></worksheet>'],
  ['a string that is not there', '<worksheet><row><c t="s"><v>7</v></c></row></worksheet>'],
  ['a sheet that is cut short', '<worksheet><sheetData><row><c><v>1</v></c></row><row><c><v>2'],
  ['a sheet that is cut between rows', '<worksheet><sheetData><row><c><v>1</v></c></row>'],
])('%s is refused as damage', async (_, sheet) => {
  await expect(rowsOf(await withSheet(sheet))).rejects.toThrow(/damaged/);
});

test.each([
  ['filename,label\n', /Row 2 of the table is longer than the limit/],
  ['', /Row 1 of the table is longer than the limit/],
  ['filename,label\n"', /Row 2 of the table has a quotation mark/],
])('an endless row after %j is named, and not blamed on the header', async (top, message) => {
  const blob = new Blob([top + 'x'.repeat(3e6)]);
  await expect(readTable({ path: 'a.csv', blob }, LABELS)).rejects.toThrow(message);
});
