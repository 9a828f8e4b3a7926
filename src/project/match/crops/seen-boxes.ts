import { uniq } from 'es-toolkit';
import { photoOf, type MatchChange } from '../../../matching/decisions.ts';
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
