import { sum } from 'd3-array';
import type { SearchResult } from '../examiner.ts';
import { backgroundOf, ratioToBackground } from '../pairs.ts';
import type { Preset } from '../presets.ts';

// How sure a search makes it that a query is each animal. Scores are measured against those of the other animals in
// the same search, so that the numbers below mean the same in any collection.

type Matches = SearchResult['matches'];

/** A conditional logit, fitted on flukes and on antelopes' flanks, with two fifths or more of the queries absent. */
const WEIGHTS = { marks: 3.9, edge: 0.5 };

/**
 * `ceiling` is the share of the surest matches that are right, and counts as that many `trials`. Without a fluke's
 * outline to go by, two animals in one scene match by what is around them.
 */
const PRIORS: Record<Preset, { intercept: number; ceiling: number; trials: number }> = {
  flukes: { intercept: -5.8, ceiling: 0.99, trials: 100 },
  general: { intercept: -3.75, ceiling: 0.8, trials: 20 },
};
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

/**
 * Each animal is a list of crops, and is as likely as its best one. `edges` are in standard deviations.
 * `paired` has the scores from a run of matching, which searched both ways and followed chains, and so come first.
 */
export function rankAnimals(
  animals: number[][],
  marks: Matches,
  edges: Matches,
  preset: Preset,
  paired = new Map<number, number>(),
): Ranked[] {
  const [markScores, edgeScores] = [marks, edges].map(
    (found) => new Map(found.map(({ crop, score }) => [crop, score])),
  );
  const bests = animals.map((crops) => Math.max(...crops.map((crop) => markScores.get(crop) ?? 0)));
  const background = backgroundOf(bests.filter((score) => score > 0).sort((a, b) => b - a));

  const fromRatio = (ratio: number) =>
    PRIORS[preset].intercept + WEIGHTS.marks * Math.log(Math.max(LEAST_RATIO, ratio));
  function logOddsOf(crop: number): number {
    if (paired.has(crop)) return fromRatio(ratioToBackground(paired.get(crop)!));
    const ratio = ((markScores.get(crop) ?? 0) + SCORE_FLOOR) / (background + SCORE_FLOOR);
    const deviations = Math.max(0, edgeScores.get(crop) ?? 0);
    return fromRatio(ratio) + WEIGHTS.edge * deviations ** 2;
  }
  const ranked = animals.map((crops, animal) => {
    const all = crops.map(logOddsOf);
    const logOdds = Math.max(...all);
    return { animal, place: all.indexOf(logOdds), logOdds };
  });
  return ranked.sort((a, b) => b.logOdds - a.logOdds || bests[b.animal] - bests[a.animal]);
}

/** What asking about a photo of a known animal gave. */
export interface Trial {
  /** The log-odds of that animal's other photos, and of the best other animal. Minus infinity if there are none. */
  own: number;
  stranger: number;
}

export interface Calibration {
  /** Taken off every log-odds, in a collection whose animals are more alike than usual. */
  caution: number;
  /** What every probability is multiplied by. */
  ceiling: number;
}

/** This many strangers may have better than even odds, since a catalogue often lists an animal or two twice. */
const FORGIVEN = 4;
const SURE_LOG_ODDS = Math.log(9);

/** Adjusts the preset's numbers to a collection. With no trials they stand as they are. */
export function calibrate(trials: Trial[], preset: Preset): Calibration {
  const strangers = trials.map(({ stranger }) => stranger).sort((a, b) => b - a);
  const caution = Math.max(0, strangers.at(FORGIVEN) ?? 0);
  const sure = trials.filter(({ own, stranger }) => Math.max(own, stranger) - caution > SURE_LOG_ODDS);
  const right = sure.filter(({ own, stranger }) => own > stranger).length;
  const prior = PRIORS[preset];
  return { caution, ceiling: (prior.ceiling * prior.trials + right) / (prior.trials + sure.length) };
}

/** Keeps the odds within what a number holds. */
const MOST_LOG_ODDS = 200;

/**
 * The query is at most one of the individuals, so they share their probability. An unidentified crop may be right along
 * with any other candidate, and so has no rivals.
 */
export function withProbabilities<One extends { logOdds: number; isIndividual: boolean }>(
  ranked: One[],
  { caution, ceiling }: Calibration,
) {
  const oddsOf = ({ logOdds }: One) => Math.exp(Math.min(MOST_LOG_ODDS, logOdds - caution));
  const shared = sum(ranked, (one) => (one.isIndividual ? oddsOf(one) : 0));
  return ranked
    .map((one) => ({ ...one, probability: (ceiling * oddsOf(one)) / (1 + (one.isIndividual ? shared : oddsOf(one))) }))
    .sort((a, b) => b.probability - a.probability);
}
