import { messages } from '../../core/messages.svelte.ts';
import type { Session } from '../../core/session.svelte.ts';

/** A classifier's file, or the id of another project. */
export type EarlierWork = File | string;

/** Resolves to whether it was taken. */
export async function startFrom(session: Session<'sort'>, work: EarlierWork): Promise<boolean> {
  await session.opened;
  if (typeof work === 'string') return !!(await session.run((commands) => commands.startFromProject(work)));
  const done = await session.run((commands) => commands.startFromFile(work));
  if (done?.result === 'head') messages.note('That is a head, which has no labels. It now shapes the features.');
  return !!done;
}
