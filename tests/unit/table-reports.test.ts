import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import writeXlsx from 'write-excel-file/universal';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { toyImage, toyProject } from './toy-project.ts';

const imagesNamed = (...names) =>
  Object.fromEntries(names.map((name) => [`${name}.gif`, toyImage(0, name.charCodeAt(0))]));
const labels = async (toy) =>
  Object.fromEntries((await toy.rows()).flatMap(([id, , label]) => (label ? [[id, label]] : [])));
const counts = async (toy) => (await toy.importReport()).files.map((file) => file.counts);
const tally = (used, unchanged, waiting, leftOut) => ({ used, unchanged, waiting, 'left out': leftOut });
const dropped = async (files) => (await toyProject()).drop({ ...imagesNamed('1', '2', '3'), ...files });

async function reportedRows(toy) {
  const text = await (await toy.exportImportReport()).text();
  return Papa.parse(text, { header: true, skipEmptyLines: true }).data.filter(({ row }) => row);
}

test.each(['id', 'object_id'])('a row whose file is missing never falls back on its %s', async (heading) => {
  const toy = await dropped({ 'a.csv': `${heading},filename,label\n3,missing.gif,X\n,2.gif,Y\n,1.gif,Z` });
  expect(await labels(toy)).toEqual({ '2.gif': 'Y', '1.gif': 'Z' });
  expect(await counts(toy)).toEqual([tally(2, 0, 1, 0)]);
});

test('the survey shows the join, and the one that the person chooses outlasts a reload', async () => {
  const toy = await (await toyProject()).drop(imagesNamed('1', '2'));
  await toy.gatherFiles([{ path: 'a.csv', file: new Blob(['id,filename,label\n1,2.gif,X\n3,1.gif,Y\n,2.gif,Z']) }]);
  const [plan] = (await toy.surveyFiles()).plans;
  expect(plan).toMatchObject({ label: 'label', joins: [{ join: 'file', example: '2.gif' }, { join: 'id' }] });
  expect(plan.joins.map(({ matches }) => matches)).toMatchObject([
    { rows: 3, found: 3 },
    { rows: 3, found: 1 },
  ]);
  await toy.importFiles({ [plan.keys[0]]: 'id' });
  await toy.finished('import', 'embed');
  expect(await counts(toy)).toEqual([tally(1, 0, 1, 1)]);

  const later = await (await toy.reload()).drop(imagesNamed('3'));
  expect(await labels(later)).toEqual({ '1.gif': 'X', '3.gif': 'Y' });
  expect((await later.importReport()).files).toMatchObject([{ joinedBy: ['id'], counts: tally(2, 0, 0, 1) }]);
});

test('the survey counts rows for images of the drop and of the project, and those in both only once', async () => {
  const toy = await (await toyProject()).drop(imagesNamed('1', '2'));
  const files = { ...imagesNamed('2', '3'), 'a.csv': 'filename,label\n1.gif,X\n2.gif,X\n3.gif,X\n4.gif,X' };
  await toy.gatherFiles(
    Object.entries(files).map(([path, data]) => ({ path: `drop/${path}`, file: new Blob([data]) })),
  );
  expect((await toy.surveyFiles()).plans[0].joins[0].matches).toEqual({ rows: 4, found: 3, isPartial: false });
});

test.each([
  ['(file),(taxon),[mm]', 'Total,,60'],
  ['unit,-,mm²', 'Sum:,1 taxon,"1,060.5"'],
  [',,µm/px', ',Mean,60'],
])('the units %s and the total %s are no data', async (units, total) => {
  const toy = await dropped({ 'a.csv': `filename,label,size\n${units}\n1.gif,total,60\n${total}` });
  expect(await labels(toy)).toEqual({ '1.gif': 'total' });
  expect(await reportedRows(toy)).toMatchObject([
    { outcome: 'left out', reason: 'It gives the columns’ units.' },
    { outcome: 'left out', reason: 'It sums up other rows.' },
  ]);
});

const TABBED = 'filename\tlabel\r\n1.gif\tCténophore\r\n';

test.each([
  ['Excel’s text', 'a.txt', TABBED],
  ['Excel’s Unicode text', 'a.txt', Buffer.from(`\uFEFF${TABBED}`, 'utf16le')],
  ['R’s row names', 'a.tsv', '"filename"\t"label"\n"first"\t"1.gif"\t"Cténophore"\n"second"\t"2.gif"\tNA\n'],
  ['R’s NA', 'a.csv', '"","filename","label"\n"1","1.gif","Cténophore"\n"2","2.gif",NA\n'],
  ['Label Studio', 'a.csv', 'annotator,choice,id,image\n1,Cténophore,2,/data/upload/4/0a1b2c3d-1.gif\n'],
  ['Label Studio’s local files', 'a.csv', 'choice,id,image\nCténophore,2,/data/local-files/?d=my%20haul/1.gif\n'],
  ['other types', 'a.tsv', 'filename\tlabel\tarea\n[t]\t[s]\t[n]\n1.gif\tCténophore\t3\n'],
  ['an empty column of files', 'a.csv', 'id,filename,label\n1,,Cténophore\n'],
])('%s is read', async (_, name, content) => {
  const toy = await dropped({ [name]: content });
  expect(await labels(toy)).toEqual({ '1.gif': 'Cténophore' });
  expect(await toy.importReport()).toMatchObject({ skipped: [], unmatched: [] });
});

test('notes in a .txt file are no table', async () => {
  const toy = await dropped({ 'README.txt': 'Images\nfile\nTaken at sea, in 2024' });
  expect(await toy.importReport()).toMatchObject({ files: [], skipped: [{ path: 'README.txt' }] });
});

test('every sheet is used or named, and one Undo takes all of them back', async () => {
  const sheets = {
    June: ['filename,label', '1.gif,X'],
    Notes: ['Sorted by Ann'],
    July: ['class,id', 'Y,2', 'Z,9'],
  };
  const book = Object.entries(sheets).map(([sheet, rows]) => ({ sheet, data: rows.map((row) => row.split(',')) }));
  const toy = await dropped({ 'a.xlsx': await writeXlsx(book).toBlob() });
  expect(await labels(toy)).toEqual({ '1.gif': 'X', '2.gif': 'Y' });
  expect(await reportedRows(toy)).toMatchObject([{ sheet: 'July', row: '3', names: '9', outcome: 'waiting' }]);
  expect((await toy.importReport()).files[0].note).toMatch(/“Notes” was left out/);
  await toy.reverse('undo');
  expect(await labels(toy)).toEqual({});
});

test('the waiting rows of an earlier table of the same name still land, and the newer table wins', async () => {
  const first = { 'a.csv': 'filename,label\n2.gif,old\n3.gif,old' };
  const second = { 'a.csv': 'filename,label\n3.gif,new\n4.gif,new' };
  const toy = await (await toyProject()).drop(imagesNamed('1'));
  for (const table of [first, second, first, second, second]) await toy.drop(table, '');
  expect(await counts(toy)).toEqual([tally(0, 0, 2, 0), tally(0, 0, 2, 0)]);
  expect(await reportedRows(await toyProject(await restore(await backUp(toy.id, 'whole'))))).toHaveLength(4);
  await toy.drop(imagesNamed('2', '3'));
  expect(await labels(toy)).toEqual({ '2.gif': 'old', '3.gif': 'new' });

  await toy.forgetAttachment((await toy.importReport()).unmatched[0].key);
  expect(await counts(toy)).toEqual([tally(1, 0, 0, 1), tally(2, 0, 0, 0)]);
});

test('a row that gives way to the person is left out, and one that agrees with them is unchanged', async () => {
  const toy = await dropped({});
  await toy.moveImages({ selected: [0, 1], seen: [0, 1], clicks: 1 }, undefined, 'mine');
  await toy.drop({ ...imagesNamed('1'), 'a.csv': 'filename,label\n1.gif,mine\n2.gif,theirs\n3.gif,theirs' });
  expect((await reportedRows(toy)).map(({ outcome }) => outcome)).toEqual(['unchanged', 'left out']);
});

test('a stray comma costs a taxonomy or an EcoTaxa table only that row', async () => {
  const toy = await dropped({
    'taxa.csv': 'id,name\n1,Copepoda\n2,egg, other\n3,',
    'index.csv': 'object_id,path,label\na,1.gif,X, adult\nb,2.gif,Y',
  });
  expect(await labels(toy)).toEqual({ b: 'Y' });
  expect(await counts(toy)).toEqual([tally(1, 0, 0, 1), tally(1, 0, 0, 2)]);
});

/** What a plain reading of the rules says of each row, when the images `here` have come and none has a label. */
function outcomesOf(rows, here) {
  const isSound = ({ name, isStray }) => name && !isStray;
  return rows.map((row) => {
    if (!isSound(row)) return 'left out';
    if (!here.includes(row.name)) return 'waiting';
    if (!row.label) return 'unchanged';
    const claims = rows.filter((other) => isSound(other) && other.name === row.name && other.label);
    if (claims.some(({ label }) => label !== row.label)) return 'left out';
    return claims[0] === row ? 'used' : 'unchanged';
  });
}

test('every row has exactly one outcome, also after a reload and more images', async () => {
  const row = fc.record({
    name: fc.constantFrom('', ...'1234567'),
    label: fc.constantFrom('', 'X', 'X', 'Y'),
    isStray: fc.constantFrom(false, false, false, true),
  });
  const lineOf = ({ name, label, isStray }) => `r,${name && `${name}.gif`},${label}${isStray ? ',adult' : ''}`;

  async function check(toy, rows, here) {
    const outcomes = outcomesOf(rows, here);
    const howMany = (outcome) => outcomes.filter((other) => other === outcome).length;
    expect(await counts(toy)).toEqual([tally(...['used', 'unchanged', 'waiting', 'left out'].map(howMany))]);
    const listed = (await reportedRows(toy)).map(({ row, outcome, reason }) => [Number(row), outcome, !!reason]);
    expect(listed).toEqual(outcomes.flatMap((outcome, i) => (outcome === 'used' ? [] : [[i + 2, outcome, true]])));
    const used = rows.filter((_, i) => outcomes[i] === 'used');
    expect(await labels(toy)).toEqual(Object.fromEntries(used.map(({ name, label }) => [`${name}.gif`, label])));
  }

  const property = fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 25, size: 'max' }), async (drawn) => {
    const rows = [{ name: '1', label: 'X' }, ...drawn.map((cells) => ({ ...cells }))];
    const toy = await dropped({ 'a.csv': ['id,filename,label', ...rows.map(lineOf)].join('\n') });
    await check(toy, rows, '123');
    const later = await (await toy.reload()).drop(imagesNamed('4', '5'));
    await check(later, rows, '12345');
    later.project.close();
  });
  await fc.assert(property, { seed: 16, numRuns: 30 });
});
