import { mkdirSync, writeFileSync } from 'node:fs';
import { DOMParser } from '@xmldom/xmldom';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { boundProject, tableOf } from './bound-project.ts';
import { cruise, projectOf, rowsOf, WORMS_ANSWER } from './cruise.ts';
import { toyProject } from './toy-project.ts';
import { drawingMachine, photos } from './toy-whales.ts';

/** Reads the tables as `meta.xml` describes them. */
async function opened(blob) {
  const files = unzipSync(new Uint8Array(await blob.arrayBuffer()));
  const xml = (name) => new DOMParser().parseFromString(strFromU8(files[name]), 'text/xml');
  const tables = { eml: xml('eml.xml').documentElement };
  for (const location of Array.from(xml('meta.xml').getElementsByTagName('location'))) {
    const table = location.parentNode.parentNode;
    const terms = Array.from(table.getElementsByTagName('field'), (field) =>
      field.getAttribute('term').split('/').at(-1),
    );
    const rows = await rowsOf(new Blob([files[location.textContent]]), { delimiter: '\t', quoteChar: '\0' });
    expect(Object.keys(rows[0])).toEqual(['id', ...terms]);
    tables[table.getAttribute('rowType').split('/').at(-1)] = rows;
  }
  return tables;
}

/** For `tests/bench/peers/archives.py`. */
async function keep(name, blob) {
  const folder = process.env.BALEEN_ARCHIVES;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/${name}`, Buffer.from(await blob.arrayBuffer()));
}

async function namedCruise() {
  const toy = await (await cruise()).drop({ 'names_matched.csv': WORMS_ANSWER }, '');
  await toy.describePublication({ contact: 'The curator', title: 'Nets <& more>', identifiedBy: 'The lab' });
  return toy;
}

test('WoRMS’s answer gives ids to exact matches only, and a later one replaces them', async () => {
  const toy = await namedCruise();
  expect((await (await toy.exportNameList()).text()).trim().split('\r\n')).toEqual([
    'ScientificName',
    'Actinopterygii',
    'Copepoda',
    'Cyclopoida',
    'Detritus',
    'Fish egg',
    'Oncaeidae',
  ]);
  const ids = async () => (await toy.previewArchive()).labels.map(({ label, taxon }) => [label, taxon?.aphiaId]);
  expect(await ids()).toEqual([
    ['Actinopterygii', '10194'],
    ['Copepoda/Cyclopoida', '1101'],
    ['Copepoda/Oncaeidae', '128586'],
    ['detritus', undefined],
    ['fish_egg', undefined],
  ]);
  expect((await toy.importReport()).skipped[0].reason).toContain('only a similar name, “Detrites”');
  await toy.drop({ 'again.csv': 'ScientificName,AphiaID,Match type\nFish egg,7,exact\nCyclopoida,8,exact' }, '');
  expect(Object.fromEntries(await ids())).toMatchObject({ fish_egg: '7', 'Copepoda/Cyclopoida': '8' });
});

const fates = async (toy) => (await toy.previewArchive()).labels.map(({ fate, taxon }) => taxon ?? fate);

test.each([
  'Kingdom,Match type,AphiaID,ScientificName\nAnimalia,exact,128586,Oncaeidae',
  'AphiaID,ScientificName,Kingdom,Match type\n128586,Oncaeidae,Animalia,exact',
  'My names,AphiaID,Match type,ScientificName,Kingdom\noncaeidae,128586,exact,Oncaeidae,Animalia',
])('WoRMS’s answer is read with its columns in another order: %#', async (answer) => {
  const toy = await projectOf('label', ['Oncaeidae']);
  await toy.drop({ 'answer.csv': answer }, '');
  expect(await fates(toy)).toEqual([{ aphiaId: '128586', scientificName: 'Oncaeidae', kingdom: 'Animalia' }]);
});

test('a renamed label’s id waits to be confirmed, and gives way to WoRMS’s answer for the new name', async () => {
  const toy = await projectOf('label', ['Oncaeidae']);
  await toy.drop({ 'answer.csv': 'ScientificName,AphiaID,Match type\nOncaeidae,128586,exact' }, '');
  await toy.renameLabel('Oncaeidae', 'Corycaeidae');
  expect(await fates(toy)).toEqual(['renamed']);
  await toy.describeLabel(['Corycaeidae'], { aphiaId: '7' });
  await toy.renameLabel('Corycaeidae', 'Oithonidae');
  expect(await fates(await toyProject(await restore(await backUp(toy.id, 'whole'))))).toEqual(['renamed']);
  await toy.renameLabel('Oithonidae', 'Corycaeidae');
  expect(await fates(toy)).toMatchObject([{ aphiaId: '7', scientificName: 'Corycaeidae' }]);
  await toy.renameLabel('Corycaeidae', 'Oithonidae');
  await toy.drop({ 'later.csv': 'ScientificName,AphiaID,Match type\nOithonidae,106422,exact' }, '');
  expect(await fates(toy)).toMatchObject([{ aphiaId: '106422', scientificName: 'Oithonidae' }]);
});

test('a name in another kingdom does not take its namesake’s id, and parents join WoRMS’s tree', async () => {
  const toy = await projectOf('label', ['Bacillariophyceae/Ctenophora', 'Ctenophora']);
  const answer = 'Ctenophora,1248,exact,Animalia\nBacillariophyceae,148899,exact,Chromista';
  await toy.drop({ 'answer.csv': `ScientificName,AphiaID,Match type,Kingdom\n${answer}` }, '');
  expect(await fates(toy)).toMatchObject(['no id', { aphiaId: '1248' }]);
  await toy.describeLabel(['Chromista', 'Bacillariophyceae', 'Ctenophora'], { aphiaId: '163921' });
  expect((await fates(toy))[0]).toEqual({ aphiaId: '163921', scientificName: 'Ctenophora', kingdom: 'Chromista' });

  const { totals } = await (await namedCruise()).chartResults({ level: 1, isLivingOnly: true });
  expect(totals).toMatchObject([{ taxon: 'Animalia', count: 8 }]);
});

test('a cruise’s archive parts validated from predicted, joins labels of one id, and keeps its ids', async () => {
  const toy = await namedCruise();
  await toy.describeLabel(['fish_egg'], { aphiaId: '10194' });
  await toy.describeLabel(['detritus'], { aphiaId: '1', isLiving: false });
  expect(await toy.previewArchive()).toMatchObject({
    objects: 8,
    events: 2,
    unlabelled: 1,
    undated: [],
    unlocated: ['C'],
  });
  await keep('sort.zip', await toy.exportArchive());
  await keep('counts.csv', await toy.exportCounts());

  const { Event, Occurrence, ExtendedMeasurementOrFact, eml } = await opened(await toy.exportArchive());
  expect(Event).toMatchObject([
    { fieldNumber: 'A', eventDate: '2024-05-01', decimalLongitude: -4.5, maximumDepthInMeters: 50, sampleSizeValue: 8 },
    { fieldNumber: 'B 2', decimalLatitude: 61 },
  ]);
  const measured = ({ occurrenceID }, type) =>
    ExtendedMeasurementOrFact.find((row) => row.occurrenceID === occurrenceID && row.measurementType === type)
      .measurementValue;
  expect(
    Occurrence.map((row) => [
      row.scientificName,
      row.identificationVerificationStatus,
      measured(row, 'Count'),
      measured(row, 'Abundance'),
    ]),
  ).toEqual([
    ['Cyclopoida', 'ValidatedByHuman', 1, 1],
    ['Oncaeidae', 'ValidatedByHuman', 3, 3],
    ['Oncaeidae', 'PredictedByMachine', 1, 1],
    ['Actinopterygii', 'ValidatedByHuman', 2, 8],
    ['Oncaeidae', 'ValidatedByHuman', 1, 4],
  ]);
  expect(Occurrence[0]).toMatchObject({
    scientificNameID: 'urn:lsid:marinespecies.org:taxname:1101',
    kingdom: 'Animalia',
  });
  expect(Occurrence.slice(1, 3).map(({ identifiedBy }) => identifiedBy)).toEqual(['The lab', null]);
  expect(eml.getElementsByTagName('title')[0].textContent).toBe('Nets <& more>');

  const restored = await toyProject(await restore(await backUp(toy.id, 'whole')));
  expect((await opened(await restored.exportArchive())).Occurrence).toEqual(Occurrence);
});

test('the methods say who decided and how much is validated, and credit nothing that was not used', async () => {
  const { paragraph, models, objects, deciders, citations } = await (await cruise()).methodsRecord();
  expect(objects).toEqual({ all: 11, labelled: 10, validated: 9, samples: 3 });
  expect(deciders).toMatchObject([{ by: 'file', objects: 10 }]);
  expect(paragraph).toMatch(/10 \(90.9%\) were labelled: 10 from imported tables. Of those labels, 90% were validated/);
  expect([models, citations]).toEqual([[], [expect.stringContaining('Fay')]]);
});

test('encounters go out with their individual, and positions only as chosen', async () => {
  const toy = await (
    await boundProject('match', drawingMachine)
  ).drop(photos('1-1-0', '1-1-1', '1-2-0', '2-1-0', '2-2-0', '3-1-0'));
  await toy.importCatalogue(
    tableOf(
      'image,individual,date,latitude,longitude,place',
      '1-1-0.gif,W1,2024-05-01,60.1234,-4.5678,Secret Cove',
      '1-1-1.gif,W1,2024-05-01,,',
      '1-2-0.gif,W1,2024-06-01,,',
      '2-1-0.gif,W2,2024-05-01,61.26,5',
      '2-2-0.gif,W2,,,',
    ),
  );
  await expect(toy.exportArchive('none')).rejects.toThrow('needs a contact');
  await toy.describePublication({ contact: 'The curator' });
  const withheld = await toy.exportArchive('none');
  expect(JSON.stringify((await opened(withheld)).Event)).not.toMatch(/60\.1|61\.[23]|Cove/);
  expect((await opened(await toy.exportArchive('exact'))).Event[0].locality).toBe('Secret Cove');
  expect((await opened(withheld)).Occurrence.map(({ organismID }) => organismID)).toEqual(['W1', 'W1', 'W2']);

  expect(await toy.previewArchive('rounded')).toMatchObject({
    events: 2,
    undated: ['2-2-0.gif'],
    unlocated: ['1-2-0.gif'],
    unidentified: 1,
  });
  const rounded = await toy.exportArchive('rounded');
  await keep('match.zip', rounded);
  expect(JSON.stringify((await opened(rounded)).Event)).not.toMatch(/60\.12|61\.26|Cove/);
  expect((await opened(rounded)).Event.map((row) => [row.decimalLatitude, row.decimalLongitude])).toEqual([
    [60.1, -4.6],
    [61.3, 5],
  ]);
  expect(await toy.methodsRecord()).toMatchObject({ individuals: 2, crops: { all: 6, identified: 5 } });
});
