import { nanoid } from 'nanoid';
import type { MatchDecision } from '../../../matching/decisions.ts';
import { Draft } from '../../../matching/record/draft.ts';
import type { Individual } from '../../../matching/record/individual.ts';
import type { Match } from '../parts.ts';

export type AmendParts = Match<'journal' | 'crops' | 'settings'>;

/** Edits of it take effect only if they are decided, so it also serves to show what an edit would do. */
export function newDraft(
  { journal, crops, settings }: AmendParts,
  { idPrefix }: { idPrefix?: string } = settings.current,
): Draft {
  const present = crops.byId();
  return new Draft({
    state: journal.state,
    exists: (crop) => present.has(crop),
    everDecided: journal.history.all(),
    idPrefix,
    // The prefix tells a key from a crop's id.
    newKey: () => `i-${nanoid(10)}`,
  });
}

/** Makes some edits of the record as one step that can be undone. Edits that change nothing leave no step. */
export async function amend<Result>(
  parts: AmendParts,
  verb: MatchDecision['verb'],
  edit: (draft: Draft) => Result | Promise<Result>,
): Promise<Result> {
  let result!: Result;
  await parts.journal.decide(async () => {
    const draft = newDraft(parts);
    result = await edit(draft);
    return draft.changes.length > 0 ? { verb, changes: draft.changes } : undefined;
  });
  return result;
}

/** By the key of any of its entries, or by any of its crops. Throws if it is gone. */
export function individualAt(draft: Draft, keyOrCrop: string): Individual {
  const individual = draft.register.entries.has(keyOrCrop)
    ? draft.individual(keyOrCrop)
    : draft.individualOf(keyOrCrop);
  if (!individual) throw new Error('That individual is no longer in the catalogue.');
  return individual;
}
