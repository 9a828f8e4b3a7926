import { expect, test } from 'vitest';
import { countingInterval } from '../../src/sorting/counts/intervals.ts';
import { countsOf, cruise, rowsOf } from './cruise.ts';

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

test('the audit’s answers share out the unchecked images of their label, and the total stays', async () => {
  const toy = await cruise();
  const { journal } = toy.project;
  const idOf = (image) => journal.state.clusterOf(image).id;
  const answer = (image, truth) =>
    journal.decide(() => ({
      verb: 'audit',
      clicks: 1,
      changes: [{ kind: 'audit', images: Uint32Array.of(image), truth }],
    }));
  const images = new Map(
    (await toy.project.images.allFiles()).map(({ path, image }) => [parseInt(path.slice(6)), image]),
  );
  await answer(images.get(0), idOf(images.get(0)));
  await answer(images.get(1), idOf(images.get(5)));
  const deep = (await countsOf(toy)).filter(({ sample, corrected_count }) => sample.startsWith('B') && corrected_count);
  expect(deep.map((row) => [row.label, row.count, row.corrected_count, row.corrected_concentration_per_m3])).toEqual([
    ['(unsorted)', 1, 1, 4],
    ['Actinopterygii', 1, 1, 4],
    ['Copepoda/Oncaeidae', 1, 0.5, 2],
    ['detritus', 0, 0.5, 2],
    ['fish_egg', 1, 1, 4],
  ]);
});
