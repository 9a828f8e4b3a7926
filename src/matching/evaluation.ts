import { group, sum } from 'd3-array';
import { Identities } from './identities.ts';

export interface Evaluation {
  /** The paper's average precision: the precision at each true pair, summed, over all true pairs. */
  ap: number;
  /** Of the photos whose animal has another photo, the share whose best match is that animal. */
  top1: number;
  /** How many of the first 100 pairs are true. */
  first100: number;
  truePairs: number;
  /** [recall, precision] at each true pair. */
  curve: [number, number][];
}

/** Scores ranked pairs of photos against each photo's individual. Pairs with an unknown photo are left out. */
export function evaluate<Photo>(
  ranked: Iterable<readonly [Photo, Photo, ...unknown[]]>,
  truth: Map<Photo, string>,
): Evaluation {
  const sizes = Array.from(group(truth.values(), (individual) => individual).values(), ({ length }) => length);
  const truePairs = sum(sizes, (size) => (size * (size - 1)) / 2);
  const curve: Evaluation['curve'] = [];
  const best = new Map<Photo, boolean>();
  let rank = 0;
  let first100 = 0;
  for (const [a, b] of ranked) {
    if (!truth.has(a) || !truth.has(b)) continue;
    rank++;
    const same = truth.get(a) === truth.get(b);
    for (const photo of [a, b]) if (!best.has(photo)) best.set(photo, same);
    if (same) curve.push([(curve.length + 1) / truePairs, (curve.length + 1) / rank]);
    if (same && rank <= 100) first100++;
  }
  return {
    ap: sum(curve, ([, precision]) => precision) / (truePairs || 1),
    top1: sum(best.values(), Number) / (sum(sizes, (size) => (size > 1 ? size : 0)) || 1),
    first100,
    truePairs,
    curve,
  };
}

/**
 * A reviewer who is never wrong goes down the ranking, and is not asked what earlier verdicts imply. For each verdict
 * that joins two animals: how many verdicts there have been, and the share of the true pairs that are known by then.
 */
export function reviewCurve(
  ranked: Iterable<readonly [string, string, ...unknown[]]>,
  truth: Map<string, string>,
  truePairs: number,
  budget: number,
) {
  const numbers = new Map(Array.from(truth.keys(), (photo, number) => [photo, String(number)]));
  const identities = new Identities(numbers.values());
  const curve: [verdicts: number, found: number][] = [[0, 0]];
  let verdicts = 0;
  let found = 0;
  for (const [first, second] of ranked) {
    const a = numbers.get(first);
    const b = numbers.get(second);
    if (verdicts === budget) break;
    if (!a || !b || identities.known(a, b)) continue;
    verdicts++;
    const same = truth.get(first) === truth.get(second);
    if (same) {
      found += identities.of(a)!.length * identities.of(b)!.length;
      curve.push([verdicts, found / truePairs]);
    }
    identities.add(a, b, same ? 'same' : 'different');
  }
  return [...curve, [verdicts, found / (truePairs || 1)] as const];
}
