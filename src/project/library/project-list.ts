import { nanoid } from 'nanoid';
import { deleteMirror, mirroredProjects } from '../../storage/mirror.ts';
import { createStorage, peekDecisions, peekImages } from '../../storage/project-storage.ts';
import { deleteDatabases, storedProjects } from '../../storage/projects.ts';
import type { Backup, Settings } from '../../storage/schema.ts';
import { listUnfinished } from '../../storage/unfinished.ts';
import { messageOf } from '../core/jobs.ts';

type Kind = Settings['kind'];

export interface ProjectCard {
  id: string;
  name: string;
  images: number;
  kind?: Kind;
  /** Images sorted, or pairs confirmed. */
  done: number;
  /** When it was last worked on. */
  at: number;
  cover: Blob[];
  background?: readonly number[];
  backup?: Backup;
  /** Why it cannot be opened, and whether a copy of its decisions is left. */
  problem?: string;
  recoverable?: boolean;
}

const COVER_IMAGES = 6;
const LOST = 'The browser has lost its decisions.';

export async function createProject(name: string, kind: Kind = 'sort'): Promise<string> {
  const id = nanoid(10);
  const shared = { name, created: Date.now(), device: nanoid(10), seed: 0 };
  const settings: Settings =
    kind === 'sort'
      ? { ...shared, kind, dimensions: 64 }
      : { ...shared, kind, options: { preset: 'flukes', method: 'default' }, matching: false };
  await createStorage(id, settings);
  return id;
}

export async function deleteProject(id: string): Promise<void> {
  await deleteMirror(id);
  await deleteDatabases(id);
}

async function readCard(id: string): Promise<ProjectCard> {
  const { settings, tally, backup } = await peekDecisions(id);
  if (!settings) throw new Error(LOST);
  const { count, thumbnails } = await peekImages(id, COVER_IMAGES);
  return {
    id,
    name: settings.name,
    images: count,
    kind: settings.kind,
    done: tally?.done ?? 0,
    at: tally?.at ?? settings.created,
    cover: thumbnails,
    backup,
    background: settings.kind === 'sort' ? settings.recognised?.background : undefined,
  };
}

/** The stored projects, latest first. */
export async function listProjects(): Promise<ProjectCard[]> {
  const unreadable = { name: 'Unreadable project', images: 0, done: 0, at: 0, cover: [] };
  const mirrored = await mirroredProjects();
  const ids = new Set([...(await storedProjects()), ...mirrored]);
  for (const { id } of await listUnfinished()) ids.delete(id);
  const cards = Array.from(ids, (id) =>
    readCard(id).catch((error: unknown) => {
      const problem = messageOf(error);
      return { id, ...unreadable, problem, recoverable: problem === LOST && mirrored.includes(id) };
    }),
  );
  return (await Promise.all(cards)).sort((a, b) => b.at - a.at);
}
