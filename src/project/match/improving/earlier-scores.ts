import { group } from 'd3-array';
import type { LearnedDescriptor } from '../../../matching/learning/descriptor.ts';
import type { MatchOptions } from '../../../matching/methods.ts';
import { LEAST_LINK } from '../../../matching/pairs.ts';
import type { StoredSearch } from '../../../storage/schema.ts';
import type { Match } from '../parts.ts';
import { earlierPass } from '../search/passes.ts';

/** Stores the probable pairs of the ranking in use, for the ranking that will have the rechecked boxes and this descriptor. */
export async function keepScores(
  { crops, rankings, searches }: Match<'crops' | 'rankings' | 'searches'>,
  options: MatchOptions,
  descriptor: LearnedDescriptor | undefined,
): Promise<void> {
  const { pairs, groups } = await rankings.rankedPairs(options);
  const next = crops.twin.byId(options);
  const probable = pairs.scoringAtLeast(LEAST_LINK).filter(({ a, b }) => next.has(a.id) && next.has(b.id));
  if (probable.length === 0) return;
  const byCrop = group(probable, ({ a }) => next.get(a.id)!.signature);
  const stored = Array.from(byCrop, ([signature, own]): [string, StoredSearch] => [
    signature,
    {
      among: '',
      size: groups.length,
      others: own.map(({ b }) => next.get(b.id)!.signature),
      scores: Float32Array.from(own, ({ score }) => score),
    },
  ]);
  await searches.add(earlierPass(options, descriptor), stored);
  searches.settle();
}
