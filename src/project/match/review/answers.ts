import { pairKey } from '../../../matching/decisions.ts';
import * as answerFiles from '../../core/answers.ts';
import type { Match } from '../parts.ts';
import { packPairs } from './packs.ts';

/** The person's verdicts by pair. A volunteer's pairs go by the keys that the curator knows them by. */
async function ownAnswers(parts: Match<'settings' | 'journal' | 'images'>): Promise<[string, string][]> {
  const { verdicts } = parts.journal.state;
  if (!parts.settings.current.pack) return Array.from(verdicts, ([key, { verdict }]) => [key, verdict]);
  return (await packPairs(parts)).flatMap(({ key, a, b }) => {
    const judged = verdicts.get(pairKey(a, b));
    return judged ? [[key, judged.verdict]] : [];
  });
}

export async function exportAnswers(parts: Match<'settings' | 'journal' | 'images'>, name: string): Promise<Blob> {
  return answerFiles.exportAnswers(parts.settings, name, await ownAnswers(parts));
}

export function mergeAnswers(
  parts: Match<'settings' | 'team' | 'changed' | 'crops'>,
  file: Blob,
): Promise<answerFiles.Merged> {
  const hasBothCrops = (key: string) => key.split(' ').every((crop) => parts.crops.has(crop));
  return answerFiles.mergeAnswers(parts, file, hasBothCrops);
}
