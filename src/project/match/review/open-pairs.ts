import { fitCalibration } from '../../../matching/calibration.ts';
import { pairKey } from '../../../matching/decisions.ts';
import type { Contradiction } from '../../../matching/identity-graph.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';

export type ProbabilityParts = Match<'rankings' | 'settings' | 'journal' | 'identities'>;

/** Probabilities are only shown once they rest on this many verdicts, with both answers among them. */
const FEWEST_VERDICTS = 15;

/** A pair is open if it has no verdict, and none follows from the others. */
function isOpen({ journal, identities }: Match<'journal' | 'identities'>, a: Crop, b: Crop): boolean {
  return !journal.state.verdicts.has(pairKey(a.id, b.id)) && !identities.graph.known(a.id, b.id);
}

/** The open pairs of a burst's first crop and each other one: those for the grid, or those that need a close look. */
export function openBurstPairs(
  parts: Match<'journal' | 'identities'>,
  groups: Crop[][],
  look: 'quick' | 'close' = 'quick',
): { a: Crop; b: Crop }[] {
  const { graph } = parts.identities;
  const pairs = groups.flatMap(([a, ...others]) => others.map((b) => ({ a, b })));
  return pairs.filter(({ a, b }) => isOpen(parts, a, b) && graph.needsCloseLook(a.id, b.id) === (look === 'close'));
}

/** Each pair's probability of being one animal, calibrated on the verdicts so far, and the open pairs, best first. */
export async function matchProbabilities(parts: ProbabilityParts) {
  const { pairs, groups } = await parts.rankings.rankedPairs(parts.settings.current.options);
  const judged = [...parts.journal.state.verdicts.values()].flatMap(({ a, b, verdict }) => {
    const rank = pairs.rankOf(a, b);
    return verdict !== 'unsure' && rank !== undefined ? { rank, same: verdict === 'same' } : [];
  });
  const probabilityAt = fitCalibration(judged, Math.max(1, groups.length));
  const hasBothAnswers = judged.some(({ same }) => same) && judged.some(({ same }) => !same);
  function* openPairs() {
    for (let rank = 0; rank < pairs.length; rank++) {
      const { a, b } = pairs.at(rank);
      if (isOpen(parts, a, b)) yield { a, b, probability: probabilityAt(rank) };
    }
  }
  return {
    isCalibrated: judged.length >= FEWEST_VERDICTS && hasBothAnswers,
    probabilityOf: (a: string, b: string) => probabilityAt(pairs.rankOf(a, b) ?? pairs.length),
    openPairs,
    groups,
  };
}

export async function contradictions(parts: ProbabilityParts): Promise<Contradiction[]> {
  const { graph } = parts.identities;
  if (graph.conflicts.length === 0) return [];
  const { probabilityOf } = await matchProbabilities(parts);
  return graph.contradictions(probabilityOf);
}
