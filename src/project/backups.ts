import { nanoid } from 'nanoid';
import { readBackup, writeBackup, type Manifest, type Records } from '../formats/backup.ts';
import { Database, deleteDatabases, NEWER_FORMAT, storedProjects } from '../storage/database.ts';
import { MIGRATIONS, type Part } from '../storage/migrations.ts';
import { readMirror } from '../storage/mirror.ts';
import type { Settings } from '../storage/schema.ts';

type Progress = (share: number) => void;

/** The reductions are quick to make again, and could change while they are being read. */
const LEFT_OUT = ['writer', 'reduced', 'reductions'];
/** A lesson has nothing about who made it, or who helped. */
const PRIVATE = ['proposals'];
/** Records of these are megabytes each. */
const BULKY = ['packs', 'details', 'models', 'archives', 'rows', 'columns', 'attachments', 'proposals'];
const [BATCH, FEATURE_BATCH] = [512, 32];

/** The project as one file. It need not be open, and may be worked on meanwhile. */
export async function backUp(id: string, holds: Manifest['holds'], onProgress?: Progress): Promise<Blob> {
  const parts = holds === 'decisions' ? (['decisions'] as const) : (['decisions', 'images'] as const);
  const databases = await Promise.all(parts.map((part) => Database.open(id, part)));
  try {
    const lists = [];
    for (const [i, database] of databases.entries()) {
      const { untyped } = database;
      const stores = [...untyped.objectStoreNames].filter(
        (store) => !LEFT_OUT.includes(store) && !(holds === 'lesson' && PRIVATE.includes(store)),
      );
      // Listed in one transaction, so that what arrives later is left out whole.
      const listing = untyped.transaction(stores);
      const listOf = async (store: string) => ({
        part: parts[i],
        database,
        store,
        keys: await listing.objectStore(store).getAllKeys(),
      });
      lists.push(...(await Promise.all(stores.map(listOf))));
    }
    const steps = lists.flatMap(({ keys, ...list }) => {
      const size = BULKY.includes(list.store) ? 1 : /features/i.test(list.store) ? FEATURE_BATCH : BATCH;
      return Array.from({ length: Math.ceil(keys.length / size) }, (_, i) => ({
        ...list,
        keys: keys.slice(i * size, (i + 1) * size),
      }));
    });

    async function* batches(): AsyncGenerator<Records> {
      for (const [done, { part, database, store, keys }] of steps.entries()) {
        onProgress?.(done / steps.length);
        const values: unknown[] = await database.getMany(store as never, keys as never[]);
        if (store === 'settings' && holds === 'lesson') delete (values[0] as Settings).person;
        const records = keys.map((key, i): [IDBValidKey, unknown] => [key, values[i]]);
        yield { part, store, records: records.filter(([, value]) => value !== undefined) };
      }
    }
    const file = await writeBackup({ id, holds, version: MIGRATIONS.length }, batches());
    // A full disk must not cost the person their backup.
    if (holds !== 'lesson')
      await databases[0].untyped.put('tally', { at: Date.now(), holds }, 'backup').catch(() => undefined);
    return file;
  } finally {
    for (const database of databases) database.close();
  }
}

/**
 * Stores records of any released format. Opening the project then migrates them, as it would its own.
 * The settings go last, since they are what makes it a project.
 */
async function fill(
  id: string,
  version: number,
  batches: (() => Records | Promise<Records>)[],
  adjust: (settings: Settings, time: number) => Settings,
  onProgress?: Progress,
): Promise<void> {
  if (version > MIGRATIONS.length) throw new Error(NEWER_FORMAT);
  const databases = new Map<Part, Database<Part>>();
  async function put({ part, store, records }: Records) {
    if (!databases.has(part)) {
      databases.set(part, await Database.open(id, part, MIGRATIONS.slice(0, version)));
      await databases.get(part)!.claim(nanoid());
    }
    await databases.get(part)!.putAll(store, records);
  }

  try {
    let [settings, time] = [undefined as Settings | undefined, 0];
    await put({ part: 'decisions', store: 'log', records: [] });
    for (const [done, read] of batches.entries()) {
      onProgress?.(done / batches.length);
      const batch = await read();
      if (batch.store === 'log') for (const [key] of batch.records) time = Math.max(time, (key as [number])[0]);
      if (batch.store === 'settings') settings = batch.records[0][1] as Settings;
      else await put(batch);
    }
    if (!settings) throw new Error('That backup holds no project.');
    await put({ part: 'decisions', store: 'settings', records: [['project', adjust(settings, time)]] });
  } finally {
    for (const database of databases.values()) database.close();
  }
}

async function isWhole(id: string): Promise<boolean> {
  if (!(await storedProjects()).includes(id)) return false;
  const database = await Database.open(id, 'decisions');
  return !!(await database.read.get('settings', 'project').finally(() => database.close()));
}

/** Makes a project of a backup or a lesson, beside whatever is here, and returns its id. */
export async function restore(file: Blob, onProgress?: Progress): Promise<string> {
  const { id: original, holds, version, batches } = await readBackup(file);
  const isHere = await isWhole(original).catch(() => true);
  // Decisions rejoin their images if the browser has lost only the former, and has no later copy of its own.
  const rejoins = holds === 'decisions' && !isHere && !(await readMirror(original).catch(() => undefined));
  const id = rejoins ? original : nanoid(10);
  const discard = () => deleteDatabases(id, rejoins ? ['decisions'] : undefined);
  const adjust = (settings: Settings, time: number): Settings => ({
    ...settings,
    device: nanoid(10),
    ...(holds === 'lesson' ? { lesson: time } : isHere && { name: `${settings.name} (restored)` }),
  });
  try {
    await discard();
    await fill(id, version, batches, adjust, onProgress);
  } catch (error) {
    await discard();
    throw error;
  }
  return id;
}

/** Brings back the decisions of a project whose database the browser has lost. */
export async function recover(id: string): Promise<void> {
  if (await isWhole(id)) throw new Error('This project needs no recovery.');
  const { version, batches } = await readMirror(id);
  await deleteDatabases(id, ['decisions']);
  await fill(
    id,
    version,
    batches.map((batch) => () => batch),
    (settings) => settings,
  );
}
