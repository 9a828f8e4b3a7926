import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deal } from '../../src/project/match/review/packs.ts';
import { Team } from '../../src/project/core/team.ts';
import { toyFiles, toyProject } from './toy-project.ts';

const file = fc.record({
  device: fc.constantFrom('laptop', 'tablet', 'phone'),
  person: fc.constantFrom('first', 'second'),
  at: fc.nat(3),
  answers: fc.uniqueArray(fc.tuple(fc.constantFrom(...'pqrs'), fc.constantFrom('same', 'different')), {
    selector: ([subject]) => subject,
  }),
});
async function votesOf(files) {
  const team = new Team();
  for (const file of files) await team.merge(file);
  return team.votes;
}

test('merging comes to the same in any order, and twice', async () => {
  const orders = fc
    .array(file)
    .chain((files) =>
      fc.tuple(fc.constant(files), fc.shuffledSubarray([...files, ...files], { minLength: 2 * files.length })),
    );
  await fc.assert(
    fc.asyncProperty(orders, async ([files, again]) => void expect(await votesOf(again)).toEqual(await votesOf(files))),
    { seed: 1 },
  );
});

test('no answer of different people is lost in the union', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(file), async (some) => {
      const files = some.map((one, i) => ({ ...one, device: `${i}`, person: `${i}` }));
      const kept = [...(await votesOf(files))].flatMap(([subject, votes]) =>
        Array.from(votes, (vote) => `${subject},${vote}`),
      );
      const given = files.flatMap(({ person, answers }) =>
        answers.map(([subject, answer]) => `${subject},${person},${answer}`),
      );
      expect(kept.sort()).toEqual(given.sort());
    }),
    { seed: 2 },
  );
});

test('two people who type one name stay two, with their disagreement', async () => {
  const from = (device, person, answer) => ({ device, person, at: 1, answers: [['p', answer]] });
  const votes = await votesOf([from('laptop', 'Sam', 'same'), from('tablet', 'sam', 'different')]);
  expect(Object.fromEntries(votes.get('p'))).toEqual({ 'Sam (lapt)': 'same', 'sam (tabl)': 'different' });
});

test('every pair is dealt, a fifth twice, and the known ones to everyone', () => {
  const pairs = (letter, length) => Array.from({ length }, (_, i) => ({ a: letter, b: `${i}` }));
  const [open, known] = [pairs('open', 30), pairs('known', 2)];
  const hands = deal(open, known, 3, 0);
  const times = (pair) => hands.filter((hand) => hand.includes(pair)).length;
  expect(open.map(times).sort()).toEqual([...Array(24).fill(1), ...Array(6).fill(2)]);
  expect(known.map(times)).toEqual([3, 3]);
});

test('sort projects merge image by image: agreement is accepted at once, and a disagreement is settled once', async () => {
  const files = toyFiles([3, 3]);
  async function labelled(entries, labels) {
    const toy = await (await toyProject()).drop(Object.fromEntries(entries));
    for (const [name, paths] of Object.entries(labels)) {
      const selected = paths.map((path) => entries.findIndex(([other]) => other === `${path}.gif`));
      await toy.moveImages({ selected, seen: selected, clicks: 1 }, undefined, name);
    }
    return toy;
  }
  const mine = await labelled(Object.entries(files), { egg: ['kind0/0'] });
  const theirs = await labelled(Object.entries(files).reverse(), { egg: ['kind0/1'], worm: ['kind0/0', 'kind1/0'] });
  const sent = await theirs.exportAnswers('Helper');

  expect(await mine.mergeAnswers(sent)).toEqual({ person: 'Helper', answers: 3, isNews: true });
  expect((await mine.mergeAnswers(sent)).isNews).toBe(false);
  await expect(theirs.mergeAnswers(sent)).rejects.toThrow(/this very project/);
  await expect(mine.mergeAnswers(sent.slice(0, 50))).rejects.toThrow(/cut short/);
  expect(await mine.teamReport()).toMatchObject({ agreed: 2, disputed: 1, people: [{ withYou: [0, 1] }] });
  expect((await mine.overview()).sorted).toBe(1);

  await mine.acceptAgreed();
  const dispute = await mine.nextDispute();
  expect(dispute).toMatchObject({ mine: 'egg', theirs: 'worm', people: ['Helper'] });
  await mine.settleDispute(dispute, []);
  const again = await mine.reload();
  expect(await again.teamReport()).toMatchObject({ agreed: 0, disputed: 0 });
  const labels = Object.fromEntries((await again.rows()).map(([path, , label]) => [path, label]));
  expect(labels).toMatchObject({
    'kind0/0.gif': 'egg',
    'kind0/1.gif': 'egg',
    'kind1/0.gif': 'worm',
    'kind1/1.gif': '',
  });
});
