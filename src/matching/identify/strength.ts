import { sum } from 'd3-array';
import type { SearchResult } from '../examiner.ts';
import { backgroundOf } from '../pairs.ts';

// How sure a search makes it that a query is each animal. Scores are measured against those of the other animals in
// the same search, so that the numbers below mean the same in any collection.

type Matches = SearchResult['matches'];

/** A conditional logit, fitted on flukes and antelopes' flanks with a third or more of the queries absent. */
const WEIGHTS = { intercept: -7, marks: 4.4, edge: 0.5 };
/** Added to a score and its background, since the ratio of two tiny scores is noise. */
const SCORE_FLOOR = 0.03;
/** Scoring less than the background is no worse than scoring nothing. */
const LEAST_RATIO = 0.7;

export interface Ranked {
  animal: number;
  /** Which of the animal's crops matched best. */
  place: number;
  /** Against the query being none of the animals. */
  logOdds: number;
}

/** Each animal is a list of crops, and is as likely as its best one. `edges` are in standard deviations. */
export function rankAnimals(animals: number[][], marks: Matches, edges: Matches): Ranked[] {
  const [markScores, edgeScores] = [marks, edges].map(
    (found) => new Map(found.map(({ crop, score }) => [crop, score])),
  );
  const bests = animals.map((crops) => Math.max(...crops.map((crop) => markScores.get(crop) ?? 0)));
  const background = backgroundOf(bests.filter((score) => score > 0).sort((a, b) => b - a));

  function logOddsOf(crop: number): number {
    const ratio = ((markScores.get(crop) ?? 0) + SCORE_FLOOR) / (background + SCORE_FLOOR);
    const deviations = Math.max(0, edgeScores.get(crop) ?? 0);
    return WEIGHTS.intercept + WEIGHTS.marks * Math.log(Math.max(LEAST_RATIO, ratio)) + WEIGHTS.edge * deviations ** 2;
  }
  const ranked = animals.map((crops, animal) => {
    const all = crops.map(logOddsOf);
    const logOdds = Math.max(...all);
    return { animal, place: all.indexOf(logOdds), logOdds };
  });
  return ranked.sort((a, b) => b.logOdds - a.logOdds || bests[b.animal] - bests[a.animal]);
}

/** This many strangers may look right, since a catalogue often lists an animal or two twice. */
const FORGIVEN = 4;

/**
 * What to take off every log-odds in a collection whose animals are more alike than usual. `strangers` has, for some
 * animals of its catalogue, the log-odds of the best other animal. Hardly any of those should be better than even.
 */
export function cautionFrom(strangers: number[]): number {
  return Math.max(0, strangers.toSorted((a, b) => b - a).at(FORGIVEN) ?? 0);
}

/** Keeps the odds within what a number holds. */
const MOST_LOG_ODDS = 200;

/**
 * The query is at most one of the individuals, so they share their probability. An unidentified crop may be right along
 * with any other candidate, and so has no rivals.
 */
export function withProbabilities<One extends { logOdds: number; isIndividual: boolean }>(
  ranked: One[],
  caution: number,
) {
  const oddsOf = ({ logOdds }: One) => Math.exp(Math.min(MOST_LOG_ODDS, logOdds - caution));
  const shared = sum(ranked, (one) => (one.isIndividual ? oddsOf(one) : 0));
  return ranked
    .map((one) => ({ ...one, probability: oddsOf(one) / (1 + (one.isIndividual ? shared : oddsOf(one))) }))
    .sort((a, b) => b.probability - a.probability);
}
