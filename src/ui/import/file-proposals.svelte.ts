import type { FileProposals } from '../../project/sort/exchange/file-proposals.ts';
import { Query } from '../core/query.svelte.ts';
import { getSession } from '../core/session.svelte.ts';

/** The dropped files that have labels to take. Only a Sort project has any. */
export function queryFileProposals(): Query<FileProposals[]> {
  const session = getSession<'sort'>();
  const isSort = getSession().overview.settings.kind === 'sort';
  const merges = $derived(session.overview.merges);
  return new Query(
    async () => (isSort ? session.commands.fileProposals() : []),
    () => [session.time, merges],
  );
}
