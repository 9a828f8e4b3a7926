import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Identities } from '../../src/matching/identities.ts';

const CROPS = ['a', 'a~2', 'b', 'c', 'd', 'e', 'e~2', 'f'];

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
  const verdict = fc.tuple(
    fc.shuffledSubarray(CROPS, { minLength: 2, maxLength: 2 }),
    fc.constantFrom('same', 'same', 'different', 'unsure'),
  );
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

test('a merge keeps the lower number, and renumbers no one else', () => {
  const identities = new Identities(
    'abcdefg',
    ['ab', 'cd', 'cg', 'ef', 'da'].map(([a, b]) => ({ a, b, verdict: 'same' })),
  );
  expect(identities.individuals().map(({ number, crops }) => `${number}:${crops.sort().join('')}`)).toEqual([
    '1:abcdg',
    '3:ef',
  ]);
});
