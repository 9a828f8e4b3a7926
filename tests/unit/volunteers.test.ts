import { expect, test } from 'vitest';
import { writeAnswers } from '../../src/formats/team-files.ts';
import { pairKey } from '../../src/matching/decisions.ts';
import { tableOf } from './bound-project.ts';
import { cropsCalled, HERD, judge, matched, queue } from './toy-whales.ts';

async function hear(toy, person, ...pairs) {
  const answers = [];
  for (const names of pairs) answers.push([pairKey(...(await cropsCalled(toy, ...names))), 'same']);
  await toy.mergeAnswers(writeAnswers({ kind: 'match', device: person, person, at: 1, answers }));
}
const idsIn = async (toy) => (await toy.listCatalogue()).individuals.map(({ id, crops }) => `${id}:${crops.length}`);

test('a new photo that matches two individuals merges nothing unasked, from volunteers or from the grid', async () => {
  const toy = await matched(HERD);
  await toy.importCatalogue(tableOf('image,individual', '1-1-0.gif,A1', '1-2-0.gif,A2'));
  await hear(toy, 'First', ['1-3-0', '1-1-0'], ['1-3-0', '1-2-0'], ['2-1-0', '2-2-0']);
  expect(await toy.teamReport()).toMatchObject({ agreed: 1, disputed: 2 });
  await toy.acceptAgreed();
  expect(await idsIn(toy)).toEqual(['A1:1', 'A2:1', 'A3:2']);

  const [photo, ...known] = await cropsCalled(toy, '1-3-0', '1-1-0', '1-2-0');
  expect(await toy.judge(known.map((b) => ({ a: photo, b, verdict: 'same' })))).toEqual({ heldBack: 1 });
  expect(await idsIn(toy)).toEqual(['A1:2', 'A2:1', 'A3:2']);
});

test('accepting a volunteer’s answers does not count as agreeing with them', async () => {
  const toy = await matched(HERD);
  await judge(toy, '1-1-0', '1-2-0', 'different');
  await hear(toy, 'First', ['1-1-0', '1-2-0'], ['2-1-0', '2-2-0']);
  await toy.acceptAgreed();
  expect((await toy.teamReport()).people).toMatchObject([{ answers: 2, withYou: [0, 1] }]);
});

test('a photo that the curator split off is not put back by a volunteer or the grid', async () => {
  const toy = await matched(HERD);
  await judge(toy, '1-1-0', '1-2-0', 'same');
  await judge(toy, '1-1-0', '1-3-0', 'same');
  await toy.splitIndividual(await cropsCalled(toy, '1-3-0'));
  await hear(toy, 'First', ['1-2-0', '1-3-0']);
  expect(await toy.teamReport()).toMatchObject({ agreed: 0, disputed: 1 });
  expect(await queue(toy, 'best', 50)).not.toContain('1-2-0 1-3-0');
});
