import { changeId } from '../../../matching/record/describing.ts';
import type { Draft } from '../../../matching/record/draft.ts';
import { foldedId } from '../../../matching/record/ids.ts';
import type { Match } from '../parts.ts';
import { amend, newDraft, type AmendParts } from './amending.ts';

type PrefixParts = AmendParts & Match<'identities'>;

export interface Renumbering {
  key: string;
  from: string;
  to: string;
}

/** An id goes into file names, and into lists with spaces between. */
const PREFIX = /^\p{L}[\p{L}\p{N}._-]{0,19}$/u;

function checkedPrefix(typed: string): string | undefined {
  const prefix = typed.normalize().trim();
  if (prefix && !PREFIX.test(prefix))
    throw new Error('A prefix starts with a letter, and has at most 20 letters, digits, full stops and dashes.');
  return prefix || undefined;
}

/** For the individuals with an id of Baleen's that lacks the prefix. One that had such an id before gets it back. */
function renumberings({ identities }: PrefixParts, draft: Draft, prefix?: string): Renumbering[] {
  if (!prefix) return [];
  const hasPrefix = (id: string) => foldedId(id).startsWith(foldedId(prefix)) && /^\d+$/.test(id.slice(prefix.length));
  const { compare } = new Intl.Collator('en', { numeric: true });
  const own = identities.graph.individuals.filter(({ id, known }) => !known.includes(id) && !hasPrefix(id));
  // An undo took these back, but they may have been exported, so each is still that individual's alone.
  const undone = [...draft.ids.given].filter(([id]) => hasPrefix(id) && !draft.entryWithId(id));
  const undoneIds = new Map(undone.map(([id, key]) => [key, prefix + id.slice(prefix.length)]));
  return own
    .sort((a, b) => compare(a.id, b.id))
    .map(({ key, id, aliases }) => ({
      key,
      from: id,
      to: aliases.find(hasPrefix) ?? undoneIds.get(key) ?? draft.ids.next(),
    }));
}

/** What renumbering would do, and the id that a new individual would get without it. */
export function previewIdPrefix(parts: PrefixParts, typed: string): { next: string; renumberings: Renumbering[] } {
  const prefix = checkedPrefix(typed);
  const draft = () => newDraft(parts, { idPrefix: prefix });
  return { next: draft().ids.next(), renumberings: renumberings(parts, draft(), prefix) };
}

/** Renumbering is a step that can be undone, and keeps each old id as an alias. The curator's own ids never change. */
export async function setIdPrefix(parts: PrefixParts, typed: string, renumbers: boolean): Promise<void> {
  const idPrefix = checkedPrefix(typed);
  if (idPrefix !== parts.settings.current.idPrefix) await parts.settings.revise({ idPrefix });
  if (!renumbers) return;
  await amend(parts, 'renumber', (draft) => {
    for (const { key, to } of renumberings(parts, draft, idPrefix)) changeId(draft, key, to, false);
  });
}
