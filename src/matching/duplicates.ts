import { fitCalibration, type JudgedRank } from './calibration.ts';
import { pairKey, type Verdict } from './decisions.ts';

/** A ranked pair of crops, as the catalogue sees it. */
export interface CataloguedPair {
  /** The curator's ids of its two animals, if both have one. */
  ids?: [string, string];
  /** What the person said of it, or what follows from the catalogue. */
  answer?: Verdict;
}

/** Well over even odds, since a curator has already taken the two to be different. */
const LIKELY = 0.8;
/** Past this rank a pair only helps to calibrate, and a sample of this many serves for the millions of a large collection. */
const MOST_READ = 200_000;

/**
 * The ranks of the pairs that suggest one animal under two ids, one for each pair of ids. `pairAt` gives each of the
 * `length` ranked pairs, and `crops` is how many were ranked. Two ids are suspected only if each is the other's closest.
 *
 * Verdicts alone calibrate badly here, since a person who has answered only Same makes every pair look likely. So the
 * catalogue's own word counts too: any other pair between two of its ids is taken to be of different animals.
 */
export function likelyDuplicates(pairAt: (rank: number) => CataloguedPair, length: number, crops: number): number[] {
  const judged: JudgedRank[] = [];
  const suspects: number[] = [];
  const met = new Set<string>();
  const suspected = new Set<string>();
  const strideAt = (rank: number) => (rank < MOST_READ ? 1 : Math.ceil((length - MOST_READ) / MOST_READ));
  for (let rank = 0; rank < length; rank += strideAt(rank)) {
    const { ids, answer } = pairAt(rank);
    const count = strideAt(rank);
    if (answer === 'same' || answer === 'different') judged.push({ rank, same: answer === 'same', count });
    else if (ids && !ids.some((id) => met.has(id))) {
      suspected.add(pairKey(...ids));
      if (!answer) suspects.push(rank);
    } else if (ids && !suspected.has(pairKey(...ids))) judged.push({ rank, same: false, count });
    if (ids && answer !== 'same' && answer !== 'different') for (const id of ids) met.add(id);
  }
  if (suspects.length === 0) return [];
  const probabilityAt = fitCalibration(judged, crops);
  return suspects.filter((suspect) => probabilityAt(suspect) >= LIKELY);
}
