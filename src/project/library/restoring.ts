import { nanoid } from 'nanoid';
import { damagedBackup, readBackup, type Manifest, type Records } from '../../formats/backup.ts';
import { Database, deleteDatabases, NEWER_FORMAT, storedProjects } from '../../storage/database.ts';
import { MIGRATIONS, type Part } from '../../storage/migrations.ts';
import { readMirror } from '../../storage/mirror.ts';
import type { Settings } from '../../storage/schema.ts';
import { lockProject } from '../../storage/tab-lock.ts';
import { listUnfinished, markFinished, markUnfinished, type Unfinished } from '../../storage/unfinished.ts';
import { checkIntegrity, Unsound } from './integrity.ts';

type Progress = (share: number) => void;
type Batches = (() => Records | Promise<Records>)[];

/** What IndexedDB says of a key that it cannot use, and of a migration that failed on a record. */
const BAD_RECORD_ERRORS = ['DataError', 'AbortError'];

/** The restores that this tab has under way. Plain HTTP has no locks to tell by. */
const underWay = new Set<string>();

/** Stores records of any released format. Opening the databases then migrates them, as it would their own. */
async function fill({ id, parts }: Unfinished, version: number, batches: Batches, onProgress?: Progress) {
  const databases = new Map<Part, Database<Part>>();
  try {
    for (const part of parts) {
      const database = await Database.open(id, part, MIGRATIONS.slice(0, version));
      databases.set(part, database);
      await database.claim(nanoid());
    }
    for (const [done, read] of batches.entries()) {
      onProgress?.(done / batches.length);
      const { part, store, records } = await read();
      const database = databases.get(part);
      if (!database?.stores.includes(store)) throw new Unsound(store);
      await database.putAll(store, records);
    }
  } finally {
    for (const database of databases.values()) database.close();
  }
}

/** The project appears only once `work` has ended well. Otherwise nothing of it is left. */
async function allOrNothing(restore: Unfinished, version: number, work: () => Promise<void>): Promise<void> {
  if (version > MIGRATIONS.length) throw new Error(NEWER_FORMAT);
  const lock = await lockProject(restore.id);
  if (!lock) throw new Error('This project is open in another tab. Close it there first.');
  underWay.add(restore.id);
  try {
    await markUnfinished(restore);
    await deleteDatabases(restore.id, restore.parts);
    await work();
  } catch (error) {
    await deleteDatabases(restore.id, restore.parts);
    throw error;
  } finally {
    await markFinished(restore);
    underWay.delete(restore.id);
    lock.release();
  }
}

/** Deletes what restores left that were cut short, and returns how many there were. */
export async function clearUnfinished(): Promise<number> {
  let cleared = 0;
  for (const restore of await listUnfinished()) {
    if (underWay.has(restore.id)) continue;
    const lock = await lockProject(restore.id);
    if (!lock) continue;
    // Another tab may have finished it while this one waited for the lock.
    if ((await listUnfinished()).some(({ id }) => id === restore.id)) {
      await deleteDatabases(restore.id, restore.parts);
      await markFinished(restore);
      cleared++;
    }
    lock.release();
  }
  return cleared;
}

async function isWhole(id: string): Promise<boolean> {
  if (!(await storedProjects()).includes(id)) return false;
  const database = await Database.open(id, 'decisions');
  return !!(await database.read.get('settings', 'project').finally(() => database.close()));
}

/** Makes the restored records this machine's own, with a backup status that is true of them. */
async function adopt(id: string, { holds, at }: Manifest, isCopy: boolean): Promise<void> {
  const database = await Database.open(id, 'decisions');
  try {
    await database.claim(nanoid());
    const stored = (await database.read.get('settings', 'project'))!;
    const latest = (await database.read.transaction('log').store.openCursor(null, 'prev'))?.value;
    const settings: Settings = { ...stored, device: nanoid(10) };
    if (holds === 'lesson') settings.lesson = latest?.time ?? 0;
    else if (isCopy) settings.name += ' (restored)';
    // A file from before backups stated their time is at least as late as its last decision.
    const savedAt = at ?? latest?.at ?? settings.created;
    await database.write(['settings', 'tally'], (writing) => [
      writing.objectStore('settings').put(settings, 'project'),
      holds === 'lesson'
        ? writing.objectStore('tally').delete('backup')
        : writing.objectStore('tally').put({ at: savedAt, holds }, 'backup'),
    ]);
  } finally {
    database.close();
  }
}

function explainDamage(error: unknown): never {
  if (error instanceof Unsound || BAD_RECORD_ERRORS.includes((error as Error).name)) damagedBackup(error);
  throw error;
}

/** Makes a project of a backup or a lesson, beside whatever is here, and returns its id. */
export async function restore(file: Blob, onProgress?: Progress): Promise<string> {
  const { batches, ...manifest } = await readBackup(file);
  const { id: original, holds, version } = manifest;
  const isHere = await isWhole(original).catch(() => true);
  // Decisions rejoin their images if the browser has lost only the former, and has no later copy of its own.
  const rejoins = holds === 'decisions' && !isHere && !(await readMirror(original).catch(() => undefined));
  const target: Unfinished = {
    id: rejoins ? original : nanoid(10),
    parts: holds === 'decisions' ? ['decisions'] : ['images', 'decisions'],
  };
  await allOrNothing(target, version, async () => {
    await fill(target, version, batches, onProgress);
    await checkIntegrity(target.id, target.parts);
    await adopt(target.id, manifest, isHere);
  }).catch(explainDamage);
  return target.id;
}

/** Brings back the decisions of a project whose database the browser has lost. */
export async function recover(id: string): Promise<void> {
  if (await isWhole(id)) throw new Error('This project needs no recovery.');
  const { version, batches } = await readMirror(id);
  const target: Unfinished = { id, parts: ['decisions'] };
  const readers = batches.map((batch) => () => batch);
  await allOrNothing(target, version, () => fill(target, version, readers));
}
