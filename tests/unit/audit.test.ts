import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/math/random.ts';
import { auditLabels, wilson } from '../../src/sorting/audit.ts';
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

test('the intervals cover the true precision and recall at least 93 times in 100', () => {
  // Of a's 900 unseen images 720 are a; so are 60 of b's 600, and 300 of the 2,000 unsorted.
  const population = (given, size, share) => range(size).map((i) => ({ given, truth: i < share * size ? 'a' : 'b' }));
  const unseen = [...population('a', 900, 0.8), ...population('b', 600, 0.1)];
  const unsorted = population(undefined, 2000, 0.15);
  const truth = { precision: 820 / 1000, recall: 820 / (820 + 60 + 300) };
  const random = seededRandom(11);
  const sample = (from) => range(80).map(() => from[Math.floor(random() * from.length)]);
  const audits = range(500).map(
    () =>
      auditLabels(
        [
          { label: 'a', seen: 100, unseen: 900 },
          { label: 'b', seen: 0, unseen: 600 },
        ],
        2000,
        [...sample(unseen), ...sample(unsorted)],
      )[0],
  );
  for (const [measure, value] of Object.entries(truth)) {
    expect(
      audits.filter((audit) => audit[measure].low <= value && value <= audit[measure].high).length,
    ).toBeGreaterThanOrEqual(465);
    expect(audits.reduce((sum, audit) => sum + audit[measure].value, 0) / 500).toBeCloseTo(value, 1.7);
    expect(audits[0][measure].high - audits[0][measure].low).toBeLessThan(0.35);
  }
});

test('an audit of everything gives the exact figures, and changes no label', async () => {
  const toy = await (await toyProject()).drop(toyFiles([20, 10]));
  const a = await toy.moveImages({ selected: [...range(15), 20], seen: range(5), clicks: 1 }, undefined, 'a');
  const before = await toy.rows();
  const asked = [];
  for (let item; (item = await toy.nextAudit()); asked.push(item.image))
    await toy.answerAudit(item.image, item.image < 20 ? a : undefined);
  expect(asked.sort((x, y) => x - y)).toEqual(range(5, 30));
  const exactly = (value) => ({ value, low: value, high: value });
  expect(await toy.auditReport()).toMatchObject({
    unseen: [11, 11],
    unsorted: [14, 14],
    labels: [{ precision: exactly(15 / 16), recall: exactly(15 / 20) }],
  });
  expect(await toy.rows()).toEqual(before);
});
