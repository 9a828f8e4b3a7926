import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MatchState } from '../../src/matching/decisions.ts';
import { IdentityGraph } from '../../src/matching/identity-graph.ts';
import { Identities } from '../../src/matching/identities.ts';
import { Draft } from '../../src/matching/record/draft.ts';
import { applyVerdicts } from '../../src/matching/record/judging.ts';

const CROPS = ['a', 'a~2', 'b', 'c', 'd', 'e', 'e~2', 'f'];

const verdict = fc.tuple(
  fc.shuffledSubarray(CROPS, { minLength: 2, maxLength: 2 }),
  fc.constantFrom('same', 'same', 'different', 'unsure'),
);

/** The same answer by brute force, from the verdicts that were accepted. */
function plainlyKnown(verdicts, a, b) {
  function reach(start) {
    const reached = new Set([start]);
    for (const crop of reached)
      for (const { a, b, verdict } of verdicts) if (verdict === 'same' && [a, b].includes(crop)) reached.add(a).add(b);
    return [...reached];
  }
  if (reach(a).includes(b)) return 'same';
  const apart = (x, y) =>
    x[0] === y[0] ||
    verdicts.some((v) => v.verdict === 'different' && [v.a, v.b].sort().join() === [x, y].sort().join());
  return reach(a).some((x) => reach(b).some((y) => apart(x, y))) ? 'different' : undefined;
}

test('what is known of each pair is what follows from the verdicts, and contradictions are refused', () => {
  fc.assert(
    fc.property(fc.array(verdict, { maxLength: 15 }), (verdicts) => {
      const identities = new Identities(CROPS);
      const accepted = [];
      for (const [[a, b], verdict] of verdicts) {
        const consistent = verdict === 'unsure' || (plainlyKnown(accepted, a, b) ?? verdict) === verdict;
        expect(identities.add(a, b, verdict)).toBe(consistent);
        if (consistent) accepted.push({ a, b, verdict });
      }
      for (const a of CROPS) for (const b of CROPS) expect(identities.known(a, b)).toBe(plainlyKnown(accepted, a, b));
    }),
    { seed: 7, numRuns: 300 },
  );
});

/** The state after these verdicts, each given by itself. */
function after(verdicts, crops = CROPS) {
  const state = new MatchState();
  const everDecided = [];
  let keys = 0;
  for (const [[a, b], verdict] of verdicts) {
    const draft = new Draft({
      state,
      everDecided,
      exists: (crop) => crops.includes(crop),
      newKey: () => `i-${keys++}`,
    });
    applyVerdicts(draft, [{ a, b, verdict, merge: {} }]);
    state.apply(draft);
    everDecided.push(draft);
  }
  return state;
}

test('verdicts alone join what "same" joins, and every contradiction is found and blamed on a link of its chain', () => {
  fc.assert(
    fc.property(fc.array(verdict, { maxLength: 15 }), (verdicts) => {
      const state = after(verdicts);
      const graph = new IdentityGraph(CROPS, state);
      const latest = [...state.verdicts.values()];
      const joined = (a, b) => plainlyKnown(latest, a, b) === 'same';
      for (const a of CROPS)
        for (const b of CROPS) expect(graph.known(a, b) === 'same', `${a} and ${b} are joined`).toBe(joined(a, b));

      const apart = [
        ...latest.filter(({ verdict }) => verdict === 'different').map(({ a, b }) => [a, b]),
        ['a', 'a~2'],
        ['e', 'e~2'],
      ];
      const contradictions = graph.contradictions(() => 0.5);
      if (apart.some(([a, b]) => joined(a, b))) expect(contradictions).not.toEqual([]);
      else expect(contradictions).toEqual([]);
      for (const { chain, weakest } of contradictions) {
        expect(apart.map((pair) => pair.toSorted().join())).toContain([chain[0], chain.at(-1)].sort().join());
        expect(chain).toEqual(expect.arrayContaining([weakest.a, weakest.b]));
      }
      const ids = graph.individuals.flatMap(({ id, aliases }) => [id, ...aliases]);
      expect(ids).toEqual([...new Set(ids)]);
    }),
    { seed: 8, numRuns: 300 },
  );
});

test('a merge keeps the older id and the other as an alias, and taking it back restores both', () => {
  const listed = (...verdicts) =>
    new IdentityGraph('abcdefg', after(verdicts, 'abcdefg')).individuals.map(
      ({ id, aliases, crops }) => `${[id, ...aliases]}:${crops.toSorted().join('')}`,
    );
  const before = ['ab', 'cd', 'cg', 'ef'].map((pair) => [pair, 'same']);
  expect(listed(...before, ['da', 'same'])).toEqual(['1,2:abcdg', '3:ef']);
  expect(listed(...before, ['da', 'same'], ['da', 'unsure'])).toEqual(['1:ab', '2:cdg', '3:ef']);
  expect(listed(...before, ['ef', 'unsure'], ['ae', 'same'], ['fg', 'different'])).toEqual(['1:abe', '2:cdg']);
});
