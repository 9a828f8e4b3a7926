import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCatalogue } from '../../src/formats/catalogue-table.ts';
import { writeMatrix } from '../../src/formats/npy.ts';
import { readTruth } from '../../src/formats/photo-tables.ts';
import { matrix } from '../../src/math/matrix.ts';
import { toyImage, toyProject } from './toy-project.ts';

const RUNS = { seed: 7, numRuns: 80 };
/** How the engine words its own errors. */
const UNEXPLAINED = /undefined|NaN|Cannot (read|convert|destructure)|is not (a function|iterable)|Invalid|bounds|stack/;

const pieces = fc.constantFrom('', ...'\t\n\r,;"-.\0é', '0', '1', '1e99', '-1', '4294967296', '__proto__');
const edits = fc.array(fc.tuple(fc.nat(999), fc.constantFrom(0, 1, 1, 5, 999), pieces), { minLength: 1, maxLength: 3 });

function damaged(content, changes) {
  return changes.reduce((bytes, [place, cut, piece]) => {
    const at = place % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, at), Buffer.from(piece), bytes.subarray(at + cut)]);
  }, Buffer.from(content));
}

const IMAGES = { 'a.gif': toyImage(0, 0), 'b.gif': toyImage(1, 0) };
const BIN = 'D20130526T095207_IFCB013';
const DROPS = {
  'an EcoTaxa table': {
    'ecotaxa_a.tsv':
      'img_file_name\timg_rank\tobject_id\tobject_annotation_status\tobject_annotation_category\tobject_area\n' +
      '[t]\t[f]\t[t]\t[t]\t[t]\t[f]\na.gif\t0\t01\tvalidated\tegg<other\t1.5\nb.gif\t0\t02\tpredicted\tegg\t9',
  },
  'a table of labels': { 'labels.csv': 'image,label\na.gif,Copepoda/Calanoida\nb.gif,"egg, other"' },
  'a tree': {
    'tree/nodes.csv': 'node_id,parent_id,name,approved\n1,,root,False\n2,1.0,egg,True\n3,2.0,,False',
    'tree/objects.csv': 'node_id,object_id\n2,a\n3,b',
  },
  features: {
    'features.npy': await writeMatrix(matrix(2, 3, Float32Array.of(1, 2, 3, 5, 8, 13))).arrayBuffer(),
    'ids.txt': 'a\nb',
  },
  'an IFCB bin': {
    [`${BIN}.adc`]: ['3,2,0', '1,2,6'].map((row) => `${'0,'.repeat(15)}${row},0`).join('\r\n'),
    [`${BIN}.roi`]: '12345678',
    [`${BIN}.hdr`]: 'runTime: 1260\ninhibitTime: 60\n',
  },
};

test.each(Object.keys(DROPS))('damage to %s is explained, and costs no image', { timeout: 120_000 }, (name) =>
  fc.assert(
    fc.asyncProperty(fc.constantFrom(...Object.keys(DROPS[name])), edits, async (path, changes) => {
      const toy = await (await toyProject()).drop(IMAGES);
      await toy.drop({ ...DROPS[name], [path]: damaged(DROPS[name][path], changes) });
      const { images, jobs } = await toy.overview();
      expect(images).toBeGreaterThanOrEqual(2);
      expect(jobs).toEqual([]);
      for (const { reason } of (await toy.importReport()).skipped) expect(reason).not.toMatch(UNEXPLAINED);
      toy.project.close();
    }),
    RUNS,
  ),
);

const readEntries = async (file) => (await readCatalogue(file)).rows;

test.each([
  ['boxes', readEntries, 'image,x0,y0,x1,y1,rotate\na.jpg,1.5,2,1050,40,0\nb.jpg,0,0,9,9,90'],
  ['the truth', readTruth, 'image;individual\na.jpg;1\nb.jpg;2'],
  ['a catalogue', readEntries, 'image,individual,date,latitude,longitude,sex\na.jpg,7,25/03/2014 10:30,1.5,-20,f'],
])('damage to a table of %s is explained', (_, read, clean) =>
  fc.assert(
    fc.asyncProperty(edits, async (changes) => {
      const problems = await read({ path: 'table.csv', blob: new Blob([damaged(clean, changes)]) }).then(
        (rows) => rows.map(({ problem = '' }) => problem),
        ({ message }) => [message],
      );
      for (const problem of problems) expect(problem).not.toMatch(UNEXPLAINED);
    }),
    { ...RUNS, numRuns: 500 },
  ),
);
