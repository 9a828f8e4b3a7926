import { expect, test } from 'vitest';
import { countingInterval } from '../../src/sorting/counts/intervals.ts';
import { countsOf, cruise, projectOf, rowsOf } from './cruise.ts';

const totals = async (toy, view) =>
  Object.fromEntries((await toy.chartResults(view)).totals.map(({ taxon, value }) => [taxon, value]));

test('counting intervals are SciPy’s', () => {
  const near = (...values) => values.map((value) => expect.closeTo(value, 3));
  // chi2.ppf(0.025, 2n) / 2 and chi2.ppf(0.975, 2n + 2) / 2.
  expect(countingInterval(0, 0, 1)).toEqual(near(0, 3.6889));
  expect(countingInterval(1, 1, 1)).toEqual(near(0.0253, 5.5716));
  expect(countingInterval(20, 40, 2)).toEqual(near(2 * 4.7954, 2 * 18.3904));
  expect(countingInterval(1e6, 1e6, 1)).toEqual([expect.closeTo(998041, -1), expect.closeTo(1001962, -1)]);
  expect(countingInterval(NaN, NaN, 1)).toEqual([NaN, NaN]);
});

test('results roll up the tree, and keep to a cruise, to the living and to the validated', async () => {
  const toy = await cruise();
  expect(await totals(toy, { group: 'May' })).toEqual({ Oncaeidae: 4, Cyclopoida: 1, detritus: 1 });
  expect(await totals(toy, { group: 'May', level: 1, isValidatedOnly: true })).toEqual({ Copepoda: 4, detritus: 1 });
  await toy.describeLabel(['Copepoda'], { isLiving: true });
  await toy.describeLabel(['detritus'], { isLiving: false });
  const view = { level: 1, isLivingOnly: true };
  const { totals: living, unknown, profile, series } = await toy.chartResults(view);
  expect(living).toMatchObject([{ taxon: 'Copepoda', count: 7, value: expect.closeTo((5 + 4 + 1) / 3) }]);
  expect(unknown.sort()).toEqual(['Actinopterygii', 'fish_egg']);
  const points = ({ rows }) => rows.map(({ cells, amounts }) => [...cells, amounts[0].value]);
  expect(points(profile)).toEqual([
    [0, 50, 5],
    [50, 200, 2.5],
  ]);
  expect(points(series)).toEqual([
    ['2024-05-01', 5],
    ['2024-06-01', 2.5],
  ]);
  expect(await rowsOf(await toy.exportChart('series', { ...view, quantity: 'count' }))).toEqual([
    { date: '2024-05-01', taxon: 'Copepoda', count: 5 },
    { date: '2024-06-01', taxon: 'Copepoda', count: 2 },
  ]);
});

test('the wide form has the counts’ numbers, and the labels file any imported column', async () => {
  const toy = await cruise();
  const wide = await rowsOf(await toy.exportWideCounts('concentration'));
  for (const { sample, label, concentration_per_m3 } of await countsOf(toy))
    expect(wide.find((row) => row.sample === sample)[label]).toBe(concentration_per_m3);
  const [first] = await rowsOf(await toy.exportLabels(['object_lon', 'label']));
  expect(first).toMatchObject({ label: 'Copepoda/Oncaeidae', object_lon: -4.5, imported_label: 'Copepoda/Oncaeidae' });
});

test('five answers share out the unchecked images of their label, the validated apart from the unseen', async () => {
  const rows = [...Array(10).fill('A;copepod;true'), ...Array(10).fill('B;copepod;false'), 'B;detritus;true'];
  const toy = await projectOf('sample_id;label;seen', rows);
  const { journal, images } = toy.project;
  const files = await images.allFiles();
  const imageOf = (row) => files.find(({ path }) => path === `kind0/${row}.gif`).image;
  function answer(row, like) {
    const change = {
      kind: 'audit',
      images: Uint32Array.of(imageOf(row)),
      truth: journal.state.clusterOf(imageOf(like)).id,
    };
    return journal.decide(() => ({ verb: 'audit', clicks: 1, changes: [change] }));
  }
  const corrected = async () => (await countsOf(toy)).map((row) => row.corrected_count);
  for (const row of [0, 1, 2, 3, 4, 10, 11, 12]) await answer(row, 0);
  await answer(13, 20);
  expect(await corrected()).toEqual([10, 0, 10, 1]);
  await answer(14, 20);
  expect(await corrected()).toEqual([10, 0, 5 + 3, 1 + 2]);
});
