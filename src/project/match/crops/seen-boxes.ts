import { uniq } from 'es-toolkit';
import { cropsIn, photoOf, type MatchChange } from '../../../matching/decisions.ts';
import type { Match } from '../parts.ts';

/** Changes that record where the finder's boxes are now, in the photos of these crops that have no such record yet. */
export function seenBoxes({ journal, crops }: Match<'journal' | 'crops'>, ids: string[]): MatchChange[] {
  const proposed = ids.filter((id) => crops.byId().get(id)?.proposed && !journal.state.seen.has(photoOf(id)));
  if (proposed.length === 0) return [];
  const byImage = crops.byImage();
  return uniq(proposed.map((id) => crops.get(id).image)).map((image) => {
    const own = byImage.get(image)!;
    return { kind: 'seen', photo: own[0].photo, crops: own.map(({ id, box }) => ({ id, box })) };
  });
}

/** What a decision must record first. A photo that it gives drawn boxes needs no record of the finder's. */
export function seenBefore(parts: Match<'journal' | 'crops'>, changes: MatchChange[]): MatchChange[] {
  const redrawn = new Set(changes.flatMap((change) => (change.kind === 'crops' ? change.photo : [])));
  const ids = changes.flatMap(cropsIn).filter((id) => !redrawn.has(photoOf(id)));
  return seenBoxes(parts, ids);
}
