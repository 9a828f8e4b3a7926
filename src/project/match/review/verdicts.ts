import type { Judged, MatchChange } from '../../../matching/decisions.ts';
import type { Crops } from '../crops/crops.ts';
import type { Match } from '../parts.ts';

/** `known` has the catalogue's id for each crop that is in it. */
function changesOf(crops: Crops, known: Map<string, string>, pair: Judged): MatchChange[] {
  const a = crops.get(pair.a);
  const b = crops.get(pair.b);
  if (a.image === b.image && pair.verdict === 'same') throw new Error('Two crops of one photo cannot be one animal.');
  const changes: MatchChange[] = [{ kind: 'verdict', ...pair }];
  // A shared id would go on joining the two, so the second crop leaves the catalogue.
  const shareId = known.has(b.id) && known.get(a.id) === known.get(b.id);
  if (pair.verdict === 'different' && shareId) changes.push({ kind: 'known', crop: b.id, id: '' });
  return changes;
}

/** Saves verdicts as one step that can be undone. One that contradicts others is kept, and comes up for review. */
export function judge(
  { journal, crops }: Match<'journal' | 'crops'>,
  judged: Judged[],
  verb: 'accept' | 'confirm' = 'confirm',
): Promise<void> {
  return journal.decide(({ numbering }) => ({
    verb: judged.length > 1 || verb === 'accept' ? verb : 'verdict',
    changes: judged.flatMap((pair) => changesOf(crops, numbering.known, pair)),
  }));
}
