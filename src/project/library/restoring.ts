import { nanoid } from 'nanoid';
import { damagedBackup, readBackup, type Manifest } from '../../formats/backup.ts';
import { checkIntegrity, Unsound } from '../../storage/integrity/check.ts';
import { MIGRATIONS } from '../../storage/migrations.ts';
import { readMirror } from '../../storage/mirror.ts';
import { peekDecisions } from '../../storage/project-storage.ts';
import { deleteDatabases, NEWER_FORMAT, storedProjects } from '../../storage/projects.ts';
import { partsHeld, rewriteSettings, writeRecords, type Progress } from '../../storage/records.ts';
import { lockProject } from '../../storage/tab-lock.ts';
import { listUnfinished, markFinished, markUnfinished, type Unfinished } from '../../storage/unfinished.ts';
import { prefixIn } from '../match/exchange/wildbook-prefix.ts';

/** What IndexedDB says of a key that it cannot use, and of a migration that failed on a record. */
const BAD_RECORD_ERRORS = ['DataError', 'AbortError'];

/** The restores that this tab has under way. Plain HTTP has no locks to tell by. */
const underWay = new Set<string>();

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
  return (await storedProjects()).includes(id) && !!(await peekDecisions(id)).settings;
}

/** Makes the restored records this machine's own, with a backup status that is true of them. */
function adopt(id: string, { holds, at }: Manifest, isCopy: boolean): Promise<void> {
  return rewriteSettings(id, (stored, latest) => {
    const settings = { ...stored, device: nanoid(10) };
    if (holds === 'lesson') return { settings: { ...settings, lesson: latest?.time ?? 0, revised: undefined } };
    // The prefix follows from the device, and the whales must go out under the ids that they had.
    if (stored.kind === 'match') Object.assign(settings, { wildbookPrefix: prefixIn(stored) });
    if (stored.kind === 'match' && !stored.wildbookPrefix) Object.assign(settings, { wildbookIds: [] });
    if (isCopy) settings.name += ' (restored)';
    // A file from before backups stated their time is at least as late as its last decision.
    return { settings, backup: { holds, at: at ?? latest?.at ?? settings.created } };
  });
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
    parts: partsHeld(holds),
  };
  await allOrNothing(target, version, async () => {
    await writeRecords(target, version, batches, onProgress);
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
  await allOrNothing(target, version, () => writeRecords(target, version, readers));
}
