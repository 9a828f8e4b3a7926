import { cardMaker, type CardParts, type CropCard } from '../catalogue/cards.ts';
import type { Match } from '../parts.ts';
import { contradictions, matchProbabilities, openBurstPairs, type ProbabilityParts } from './open-pairs.ts';
import { packQueue } from './packs.ts';
import { proposals } from './proposals.ts';

export interface PairCard {
  a: CropCard;
  b: CropCard;
}

/** The one pair to look at next: a contradiction's weakest link, then a disagreement, then the best that is open. */
export async function nextPair(
  parts: ProbabilityParts & Match<'images' | 'team' | 'crops'>,
): Promise<{ a: string; b: string } | undefined> {
  if (parts.settings.current.pack) return (await packQueue(parts)).at(0);
  const urgent = (await contradictions(parts)).at(0)?.weakest ?? proposals(parts).disputed.at(0);
  if (urgent) return urgent;
  const { openPairs, groups } = await matchProbabilities(parts);
  const best = openBurstPairs(parts, groups, 'close').at(0) ?? openPairs().next().value;
  return best ? { a: best.a.id, b: best.b.id } : undefined;
}

/** Pairs to confirm in a grid: the best, or the copies and bursts. A merge of two individuals needs a closer look. */
export async function nextPairs(parts: CardParts, queue: 'best' | 'bursts', count: number): Promise<PairCard[]> {
  const { rankings, settings, identities } = parts;
  const pairs =
    queue === 'bursts'
      ? openBurstPairs(parts, await rankings.burstGroups(settings.current.options))
      : (await matchProbabilities(parts)).openPairs();
  const cardOf = await cardMaker(parts);
  const { graph } = identities;
  const cards: PairCard[] = [];
  for (const { a, b } of pairs) {
    if (graph.needsCloseLook(a.id, b.id)) continue;
    cards.push({ a: cardOf(a), b: cardOf(b) });
    if (cards.length === count) break;
  }
  return cards;
}
