import { nanoid } from 'nanoid';
import { Database, deleteDatabases, storedProjects } from '../../storage/database.ts';
import { pictureIn } from '../../storage/image-store.ts';
import { deleteMirror, mirroredProjects } from '../../storage/mirror.ts';
import type { Backup, Settings, Tally } from '../../storage/schema.ts';
import { listUnfinished } from '../../storage/unfinished.ts';
import type { Kind } from '../commands.ts';
import { messageOf } from '../core/jobs.ts';
import type { Project } from '../project.ts';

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

const COVER_IMAGES = 4;
const LOST = 'The browser has lost its decisions.';

export async function createProject(name: string, kind: Kind = 'sort'): Promise<string> {
  const id = nanoid(10);
  const shared = { name, created: Date.now(), device: nanoid(10), seed: 0 };
  const settings: Settings =
    kind === 'sort'
      ? { ...shared, kind, dimensions: 64 }
      : { ...shared, kind, options: { preset: 'flukes', method: 'default' }, matching: false };
  const database = await Database.open(id, 'decisions');
  try {
    await database.claim(nanoid());
    // Safari's private windows refuse Blobs, which is better found out before an import.
    await database.putAll('writer', [['probe', new Blob(['probe'])]]);
    await database.write(['settings', 'writer'], (writing) => [
      writing.objectStore('writer').delete('probe' as never),
      writing.objectStore('settings').put(settings, 'project'),
    ]);
  } catch (error) {
    await deleteDatabases(id);
    throw error;
  } finally {
    database.close();
  }
  return id;
}

export async function deleteProject(id: string): Promise<void> {
  await deleteMirror(id);
  await deleteDatabases(id);
}

export const latestBackup = ({ decisions }: Pick<Project, 'decisions'>) =>
  decisions.read.get('tally', 'backup') as Promise<Backup | undefined>;

/** The latest backup, and when the first decision was made that it lacks. A lesson's own decisions are in its file. */
export async function backupStatus(project: Project): Promise<{ latest?: Backup; unsavedSince?: number }> {
  const latest = await latestBackup(project);
  const { lesson = 0 } = project.settings;
  const unsaved = project.journal.stamps.find(({ time, at }) => time > lesson && at > (latest?.at ?? 0));
  return { latest, unsavedSince: unsaved?.at };
}

async function readCard(id: string): Promise<ProjectCard> {
  const decisions = await Database.open(id, 'decisions');
  const settings = await decisions.read.get('settings', 'project');
  const tally = (await decisions.read.get('tally', 'project')) as Tally | undefined;
  const backup = await latestBackup({ decisions });
  decisions.close();
  if (!settings) throw new Error(LOST);

  const database = await Database.open(id, 'images');
  const indexes = await database.read.getAll('index');
  // Spread over the packs, since neighbours in a folder look alike.
  const shown = Math.min(COVER_IMAGES, indexes[0]?.keys.length ?? 0);
  const numbers = Array.from({ length: shown }, (_, i) => Math.floor((i * indexes.length) / shown));
  const cover = (await database.getMany('packs', numbers)).flatMap((pack, i) => {
    const index = indexes[numbers[i]];
    return pack ? pictureIn(pack, index, Math.floor((i * index.keys.length) / shown), true).blob : [];
  });
  database.close();

  return {
    id,
    name: settings.name,
    images: indexes.reduce((sum, { keys }) => sum + keys.length, 0),
    kind: settings.kind,
    done: tally?.done ?? 0,
    at: tally?.at ?? settings.created,
    cover,
    backup,
    background: settings.kind === 'sort' ? settings.recognised?.background : undefined,
  };
}

/** The stored projects, latest first. There is no list of them to lose: each is found by its database. */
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
