import type { MatchChange, MatchDecision } from '../../../matching/decisions.ts';
import { onlyUndecided } from '../../../matching/undecided.ts';
import type { Match } from '../parts.ts';

/**
 * Makes a table's changes, in one step that can be undone, and returns what the person should know. Unless the table
 * `overrules`, it only fills in what has not been decided.
 */
export async function decideFromTable(
  { journal }: Match<'journal'>,
  verb: MatchDecision['verb'],
  stated: MatchChange[],
  overrules: boolean,
): Promise<string[]> {
  const earlier = journal.history.standing().flatMap((decision) => decision.changes);
  const { changes, opposedPhotos } = overrules ? { changes: stated, opposedPhotos: 0 } : onlyUndecided(stated, earlier);
  if (changes.length > 0) await journal.decide(() => ({ verb, changes }));
  if (opposedPhotos === 0) return [];
  return [`What you had was kept for ${opposedPhotos} of its photos. To take the table’s values, drop it on its own.`];
}
