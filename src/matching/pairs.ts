import { mean } from 'd3-array';
import { PairMap } from './pair-map.ts';

/** One crop's stored search. Crops are numbers here. */
export interface Search {
  crop: number;
  /** Names the set of crops that it looked through. */
  among: string;
  matches: { crop: number; score: number }[];
}

export interface Pair {
  a: number;
  b: number;
  /** From 0 to 1. */
  score: number;
}

const bestFirst = (pairs: Pair[]) => pairs.sort((x, y) => y.score - x.score || x.a - y.a || x.b - y.b);

function mapOf(pairs: Pair[]): PairMap<Pair> {
  const map = new PairMap<Pair>();
  for (const pair of pairs) map.set(pair.a, pair.b, pair);
  return map;
}

/**
 * The mean of a pair's two directions. A direction that found nothing counts as zero, unless it has not been searched
 * or was searched before the other crop was added.
 */
export function symmetrise(searches: Search[]): Pair[] {
  const among = new Map(searches.map((search) => [search.crop, search.among]));
  const sums = new PairMap<Pair & { directions: number }>();
  for (const { crop, matches } of searches) {
    for (const match of matches) {
      const pair = sums.get(crop, match.crop) ?? {
        a: Math.min(crop, match.crop),
        b: Math.max(crop, match.crop),
        score: 0,
        directions: 0,
      };
      pair.score += match.score;
      pair.directions++;
      sums.set(crop, match.crop, pair);
    }
  }
  return bestFirst(
    sums.values().map(({ a, b, score, directions }) => ({
      a,
      b,
      score: score / (among.get(a) === among.get(b) ? 2 : directions),
    })),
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
export function againstBackground(pairs: Pair[]): Pair[] {
  const lists: number[][] = [];
  for (const { a, b, score } of pairs) {
    for (const crop of [a, b]) {
      lists[crop] ??= [];
      lists[crop].push(score);
    }
  }
  const backgrounds = lists.map(backgroundOf);
  return bestFirst(
    pairs.map(({ a, b, score }) => ({
      a,
      b,
      score: score / (score + EVEN_RATIO * Math.sqrt(backgrounds[a] * backgrounds[b])),
    })),
  );
}

/** A pair that scores this is probably one animal. */
export const LEAST_LINK = 0.45;
/** What is left of a chain's weaker link. It keeps a chained pair behind both of its links. */
const CHAIN_DISCOUNT = 0.88;
/** A photo that matches everything must not join everything. */
const MOST_LINKS = 12;
const CHAINING_ROUNDS = 2;

/** Where A surely matches B, and B surely matches C, A and C rise. The pairs must come best first. */
export function withChains(pairs: Pair[], rounds = CHAINING_ROUNDS): Pair[] {
  if (rounds === 0) return pairs;
  const links = new Map<number, { crop: number; score: number }[]>();
  function link(from: number, crop: number, score: number): void {
    const own = links.get(from) ?? [];
    if (own.length < MOST_LINKS) links.set(from, [...own, { crop, score }]);
  }
  for (const { a, b, score } of pairs) {
    if (score < LEAST_LINK) break;
    link(a, b, score);
    link(b, a, score);
  }

  const chained = new PairMap<Pair>();
  for (const own of links.values()) {
    own.forEach((weaker, place) => {
      const score = CHAIN_DISCOUNT * weaker.score;
      for (const stronger of own.slice(0, place)) {
        const a = Math.min(weaker.crop, stronger.crop);
        const b = Math.max(weaker.crop, stronger.crop);
        if (score > (chained.get(a, b)?.score ?? 0)) chained.set(a, b, { a, b, score });
      }
    });
  }
  const outdone = (pair: Pair) => (chained.get(pair.a, pair.b)?.score ?? -1) > pair.score;
  const kept = pairs.filter((pair) => !outdone(pair));
  const standing = mapOf(kept.filter(({ a, b }) => chained.get(a, b)));
  const risen = chained.values().filter(({ a, b }) => !standing.get(a, b));
  return withChains(bestFirst(kept.concat(risen)), rounds - 1);
}

/** What two different animals usually score. */
const BACKGROUND_SCORE = 1 / (1 + EVEN_RATIO);

/**
 * A new box or descriptor loses some true matches by chance, so a pair keeps most of its earlier score. It must still
 * beat the background, as a pair that shared only a caption does not.
 */
export function withEarlier(pairs: Pair[], earlier: Search[]): Pair[] {
  if (earlier.length === 0) return pairs;
  const kept = new PairMap<number>();
  for (const { crop, matches } of earlier)
    for (const match of matches) kept.set(crop, match.crop, CHAIN_DISCOUNT * match.score);
  function raised(pair: Pair): Pair {
    const score = kept.get(pair.a, pair.b) ?? 0;
    return pair.score > BACKGROUND_SCORE && score > pair.score ? { ...pair, score } : pair;
  }
  return bestFirst(pairs.map(raised));
}

/** The score of a pair with no features in common: a little under the 0.25 of two different animals. */
const LEAST_FEATURE_SCORE = 0.2;
const EDGE_WEIGHT = 0.11;

/** Raises each pair's odds by how surely its trailing edges agree, given in standard deviations. */
export function withEdges(pairs: Pair[], edges: Pair[] = []): Pair[] {
  const fused = mapOf(pairs);
  for (const { a, b, score: deviations } of edges) {
    const prior = Math.max(LEAST_FEATURE_SCORE, fused.get(a, b)?.score ?? 0);
    fused.set(a, b, { a, b, score: prior / (prior + (1 - prior) * Math.exp(-EDGE_WEIGHT * deviations ** 2)) });
  }
  return bestFirst(fused.values());
}

/** Borda count: in each ranking a pair earns a point for every place it stands above the end of the longest. */
export function borda(rankings: Pair[][]): Pair[] {
  const places = Math.max(...rankings.map(({ length }) => length));
  const fused = new PairMap<Pair>();
  for (const ranking of rankings) {
    ranking.forEach(({ a, b }, place) => {
      const pair = fused.get(a, b) ?? { a, b, score: 0 };
      pair.score += places - place;
      fused.set(a, b, pair);
    });
  }
  return bestFirst(fused.values().map((pair) => ({ ...pair, score: pair.score / (places * rankings.length) })));
}
