import { BlobReader, TextWriter, ZipReader } from '@zip.js/zip.js';
import { mean, range, shuffler } from 'd3-array';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/math/random.ts';
import { auditLabels, confusionMatrix, overallPrecision, wilson } from '../../src/sorting/audit.ts';
import { toyFiles, toyProject } from './toy-project.ts';

test('Wilson intervals are those of Newcombe (1998)', () => {
  const bounds = [
    [81, 263],
    [15, 148],
    [0, 20],
    [1, 29],
  ].flatMap(([hits, sample]) => [wilson(hits, sample).low, wilson(hits, sample).high]);
  expect(bounds).toEqual(
    [0.2553, 0.3662, 0.0624, 0.1605, 0, 0.1611, 0.0061, 0.1718].map((bound) => expect.closeTo(bound, 4)),
  );
});

const times = (count, given, truth) => range(count).map(() => ({ given, truth }));
const sizes = (labelled, unsorted) => new Map([...Object.entries(labelled), [undefined, unsorted]]);

test('each answer is weighted by the images that it stands for', () => {
  const populations = sizes({ a: 900, b: 100 }, 500);
  const answers = [
    ...times(9, 'a', 'a'),
    ...times(1, 'a', 'b'),
    ...times(10, 'b', 'b'),
    ...times(10, 'b', 'a'),
    ...times(1, undefined, 'a'),
    ...times(9, undefined, undefined),
  ];
  // Of a, 810 are found, 50 lie in b and 50 are unsorted. Of b, 50 are found and 90 lie in a.
  const [a, b] = auditLabels(populations, answers);
  expect([a.precision.value, a.recall.value]).toEqual([0.9, 810 / 910]);
  expect([b.precision.value, b.recall.value]).toEqual([0.5, 50 / 140]);
  // Unweighted it would be 19 / 30. Kish's sample size is 1000² / (900² / 10 + 100² / 20), which is 12.27.
  expect(overallPrecision(populations, answers)).toEqual({
    value: expect.closeTo(0.86),
    low: expect.closeTo(0.5842, 3),
    high: expect.closeTo(0.964, 3),
  });
  expect(confusionMatrix(populations, answers).map(Object.values)).toEqual([
    ['a', 'a', 9, 810],
    ['a', 'b', 1, 90],
    ['b', 'b', 10, 50],
    ['b', 'a', 10, 50],
    [undefined, 'a', 1, 50],
    [undefined, undefined, 9, 450],
  ]);
});

test('what has not been checked has no figure, and widens the overall interval', () => {
  const populations = sizes({ a: 100, b: 100 }, 50);
  const answers = times(20, 'a', 'a');
  expect(auditLabels(populations, answers)).toEqual([
    { label: 'a', checked: 20, precision: wilson(20, 20) },
    { label: 'b', checked: 0 },
  ]);
  expect(overallPrecision(populations, answers).low).toBeCloseTo(wilson(20, 20).low / 2);
  expect(overallPrecision(populations, times(3, undefined, 'a'))).toBeUndefined();
});

test('the intervals cover the truth at least 93 times in 100, also among many small labels', () => {
  const small = range(30).map((i) => `small ${i}`);
  const labelled = [
    ...[...times(820, 'a', 'a'), ...times(180, 'a', 'b')],
    ...[...times(540, 'b', 'b'), ...times(60, 'b', 'a')],
    ...small.flatMap((label) => [...times(12, label, label), ...times(8, label, 'a')]),
  ];
  const unsorted = [...times(300, undefined, 'a'), ...times(1700, undefined, 'b')];
  const populations = sizes({ a: 1000, b: 600, ...Object.fromEntries(small.map((label) => [label, 20])) }, 2000);
  const truth = { precision: 820 / 1000, recall: 820 / (820 + 60 + 240 + 300), overall: 1720 / 2200 };
  const shuffle = shuffler(seededRandom(11));
  const audits = range(500).map(() => {
    const answers = [labelled, unsorted].flatMap((from) => shuffle(from).slice(0, 80));
    return { ...auditLabels(populations, answers)[0], overall: overallPrecision(populations, answers) };
  });
  for (const [measure, value] of Object.entries(truth)) {
    const estimates = audits.map((audit) => audit[measure]);
    expect(estimates.filter(({ low, high }) => low <= value && value <= high).length).toBeGreaterThanOrEqual(465);
    expect(mean(estimates, (estimate) => estimate.value)).toBeCloseTo(value, 1.7);
    expect(mean(estimates, ({ low, high }) => high - low)).toBeLessThan(0.35);
  }
});

/** Images 0 to 19 are of one kind, and 20 to 29 of another. Label a has 15 of the first, and image 20 by mistake. */
async function labelledToy() {
  const toy = await (await toyProject()).drop(toyFiles([20, 10]));
  const label = (name, selected, seen) => toy.moveImages({ selected, seen, clicks: 1 }, undefined, name);
  const a = await label('a', [...range(15), 20], [...range(5), 20]);
  const b = await label('b', range(21, 28), []);
  return { toy, a, b };
}

const exactly = (value) => ({ value, low: value, high: value });

test('an audit of everything, validated or not, gives the exact figures and corrects every label', async () => {
  const { toy, a, b } = await labelledToy();
  const asked = [];
  for (let item; (item = await toy.nextAudit()); asked.push(item.image)) {
    expect(item.choices.flatMap(({ examples }) => examples)).not.toContain(item.image);
    await toy.answerAudit(item.image, item.image < 20 ? a : b);
  }
  expect(asked.sort((x, y) => x - y)).toEqual(range(30));
  expect(await toy.auditReport()).toMatchObject({
    overall: exactly(22 / 23),
    labels: [
      { label: 'a', images: 20, checked: 16, precision: exactly(15 / 16), recall: exactly(15 / 20) },
      { label: 'b', images: 10, checked: 7, precision: exactly(1), recall: exactly(7 / 10) },
    ],
    tallies: {
      validated: { checked: 6, differing: 1 },
      predicted: { checked: 17, differing: 0 },
      unsorted: { checked: 7, differing: 7 },
    },
  });
  expect(await toy.listClusters()).toMatchObject([
    { size: 20, seen: 20 },
    { size: 10, seen: 10 },
  ]);
});

test('an answer and its correction are one decision, and an image is answered once', async () => {
  const { toy, b } = await labelledToy();
  const before = [await toy.rows(), await toy.auditReport()];
  await toy.answerAudit(20, b);
  expect((await toy.imageDetails(20)).cluster.title).toBe('b');
  await expect(toy.answerAudit(20, b)).rejects.toThrow('checked already');
  await toy.reverse('undo');
  expect([await toy.rows(), await toy.auditReport()]).toEqual(before);
  await toy.answerAudit(20);
  expect((await toy.imageDetails(20)).cluster).toBeUndefined();
});

test('answers stand when images are shown or moved, and follow a label that is renamed or merged', async () => {
  const { toy, a, b } = await labelledToy();
  for (const image of [6, 7, 8]) await toy.answerAudit(image, a);
  await toy.answerAudit(20, b);
  const precisions = async (project = toy) =>
    Object.fromEntries((await project.auditReport()).labels.map(({ label, precision }) => [label, precision]));
  const expected = { a: wilson(3, 4), b: undefined };
  expect(await precisions()).toEqual(expected);

  await toy.moveImages({ selected: range(15), seen: range(15), clicks: 1 }, a);
  await toy.moveImages({ selected: [6], seen: [6], clicks: 1 }, b);
  await toy.removeImages({ selected: [7], seen: range(15), clicks: 1 });
  expect(await precisions()).toEqual(expected);

  const other = await toy.moveImages({ selected: [15], seen: [], clicks: 1 }, undefined, 'a');
  await toy.mergeClusters([a], other);
  await toy.renameCluster(other, 'copepod');
  await toy.dissolveCluster(b);
  expect(await precisions(await toy.reload())).toEqual({ copepod: wilson(3, 4) });
});

test('an answer from before answers corrected labels still counts, and changes no label', async () => {
  const { toy, b } = await labelledToy();
  const before = await toy.rows();
  const changes = [{ kind: 'audit', images: Uint32Array.of(9), truth: b }];
  await toy.project.journal.decide(() => ({ verb: 'audit', clicks: 0, changes }));
  const reloaded = await toy.reload();
  expect((await reloaded.auditReport()).confusion).toEqual([{ given: 'a', truth: 'b', answers: 1, images: 16 }]);
  expect(await reloaded.rows()).toEqual(before);
});

test('the download has the estimates, the confusion matrix and every answer', async () => {
  const { toy, a, b } = await labelledToy();
  await toy.answerAudit(6, a);
  await toy.answerAudit(20, b);
  await toy.answerAudit(29);
  const entries = await new ZipReader(new BlobReader(await toy.exportAudit()), { useWebWorkers: false }).getEntries();
  const tables = {};
  for (const entry of entries) tables[entry.filename] = (await entry.getData(new TextWriter())).trim().split('\r\n');
  const ids = (await toy.rows()).map(([id]) => id);
  expect(tables).toEqual({
    'estimates.csv': [
      'label,images,checked,precision,precision_low,precision_high,recall,recall_low,recall_high',
      'a,15,2,0.5000,0.0945,0.9055,,,',
      'b,8,0,,,,,,',
    ],
    'confusion.csv': ['label,true_label,answers,estimated_images', 'a,a,1,8.0', 'a,b,1,8.0', ',,1,7.0'],
    'answers.csv': [
      'object_id,label,status,true_label',
      `${ids[6]},a,predicted,a`,
      `${ids[20]},a,validated,b`,
      `${ids[29]},,unsorted,`,
    ],
  });
});
