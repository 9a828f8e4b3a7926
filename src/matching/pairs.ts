import { mean, sum } from 'd3-array';
import { PairTable, type AddScore } from './pair-table.ts';

/** One crop's stored search. Crops are numbers here. */
export interface Search {
  crop: number;
  /** Names the set of crops that it looked through. */
  among: string;
  matches: Iterable<{ crop: number; score: number }>;
}

function addMatches(searches: Search[], add: AddScore): void {
  for (const { crop, matches } of searches) for (const match of matches) add(crop, match.crop, match.score);
}

/**
 * The mean of a pair's two directions. A direction that found nothing counts as zero, unless it has not been searched
 * or was searched before the other crop was added.
 */
export function symmetrise(searches: Search[]): PairTable {
  const among = new Map(searches.map((search) => [search.crop, search.among]));
  return PairTable.of(
    (add) => addMatches(searches, add),
    (directions, a, b) => sum(directions) / (among.get(a) === among.get(b) ? 2 : directions.length),
  );
}

/** A crop's pairs at these ranks are taken to be with other animals. */
const BACKGROUND = { from: 5, to: 15 };

/** What a crop scores with other animals, from its scores, best first. In a short list the weaker half stands in. */
export function backgroundOf(scores: number[]): number {
  return mean(scores.slice(Math.min(BACKGROUND.from, scores.length >> 1), BACKGROUND.to)) ?? 0;
}

/** A pair that scores this many times its background gets 0.5. */
const EVEN_RATIO = 3;

/** The ratio that a pair's final score stands for. */
export const ratioToBackground = (score: number): number => (EVEN_RATIO * score) / Math.max(1 - score, 1e-6);

/**
 * Divides each score by what its two crops score with other animals, since a plain or busy photo matches everything a
 * little. A pair no better than that gets about 0.25.
 */
export function againstBackground(pairs: PairTable): PairTable {
  const lists: number[][] = [];
  function note(crop: number, score: number): void {
    while (lists.length <= crop) lists.push([]);
    lists[crop].push(score);
  }
  pairs.forEach((score, a, b) => {
    note(a, score);
    note(b, score);
  });
  const backgrounds = lists.map((scores) => backgroundOf([...new Float64Array(scores).sort().reverse()]));
  return pairs.map((score, a, b) => score / (score + EVEN_RATIO * Math.sqrt(backgrounds[a] * backgrounds[b])));
}

/** A pair that scores this is probably one animal. */
export const LEAST_LINK = 0.45;
/** What is left of a chain's weaker link. It keeps a chained pair behind both of its links. */
const CHAIN_DISCOUNT = 0.88;
/** A photo that matches everything must not join everything. */
const MOST_LINKS = 12;
const CHAINING_ROUNDS = 2;

/** Where A surely matches B, and B surely matches C, A and C rise. */
export function withChains(pairs: PairTable, rounds = CHAINING_ROUNDS): PairTable {
  if (rounds === 0) return pairs;
  const links = new Map<number, { crop: number; score: number }[]>();
  function link(from: number, crop: number, score: number): void {
    const own = links.get(from) ?? [];
    if (own.length < MOST_LINKS) links.set(from, [...own, { crop, score }]);
  }
  for (const { a, b, score } of pairs.filter((score) => score >= LEAST_LINK).bestFirst()) {
    link(a, b, score);
    link(b, a, score);
  }

  const chained = PairTable.of((add) => {
    for (const own of links.values()) {
      own.forEach((weaker, place) => {
        for (const stronger of own.slice(0, place)) add(weaker.crop, stronger.crop, CHAIN_DISCOUNT * weaker.score);
      });
    }
  });
  const risen = pairs.joined(chained, (chain, own = 0) => Math.max(chain, own));
  return withChains(risen, rounds - 1);
}

/** What two different animals usually score. */
const BACKGROUND_SCORE = 1 / (1 + EVEN_RATIO);

/**
 * A new box or descriptor loses some true matches by chance, so a pair keeps most of its earlier score. It must still
 * beat the background, as a pair that shared only a caption does not.
 */
export function withEarlier(pairs: PairTable, earlier: Search[]): PairTable {
  if (earlier.length === 0) return pairs;
  const kept = PairTable.of((add) => addMatches(earlier, add));
  const raised = pairs.joined(kept, (before, own = NaN) =>
    own > BACKGROUND_SCORE ? Math.max(own, CHAIN_DISCOUNT * before) : own,
  );
  // A pair that was known only earlier stays gone.
  return raised.filter((score) => !Number.isNaN(score));
}

/** The score of a pair with no features in common: a little under the 0.25 of two different animals. */
const LEAST_FEATURE_SCORE = 0.2;
const EDGE_WEIGHT = 0.11;

/** Raises each pair's odds by how surely its trailing edges agree, given in standard deviations. */
export function withEdges(pairs: PairTable, edges?: PairTable): PairTable {
  if (!edges) return pairs;
  return pairs.joined(edges, (deviations, own = 0) => {
    const prior = Math.max(LEAST_FEATURE_SCORE, own);
    return prior / (prior + (1 - prior) * Math.exp(-EDGE_WEIGHT * deviations ** 2));
  });
}

/** Borda count: in each ranking a pair earns a point for every place it stands above the end of the longest. */
export function borda(rankings: PairTable[]): PairTable {
  const places = Math.max(...rankings.map(({ length }) => length));
  function addPoints(add: AddScore): void {
    for (const ranking of rankings) {
      let points = places;
      for (const { a, b } of ranking.bestFirst()) add(a, b, points--);
    }
  }
  return PairTable.of(addPoints, (points) => sum(points) / (places * rankings.length));
}
