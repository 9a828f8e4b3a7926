import { writeBackup, type Manifest, type Records } from '../../formats/backup.ts';
import { Database } from '../../storage/database.ts';
import { MIGRATIONS } from '../../storage/migrations.ts';
import type { Settings } from '../../storage/schema.ts';

export interface BackupOptions {
  onProgress?: (share: number) => void;
  /** Puts the file somewhere safe. The project counts as backed up only if this succeeds. */
  deliver?: (file: Blob) => void | Promise<void>;
}

/** The reductions are quick to make again, and could change while they are being read. */
const LEFT_OUT = ['reduced', 'reductions'];
/** A lesson has nothing about who made it, or who helped. */
const PRIVATE = ['proposals'];
/** Records of these are megabytes each. */
const BULKY = ['packs', 'details', 'models', 'archives', 'rows', 'columns', 'attachments', 'proposals'];
const BATCH = 512;
const FEATURE_BATCH = 32;

/** Each participant signs their own files, and has ids of their own. */
const forLesson = (settings: Settings) => ({ ...settings, person: undefined, wildbookPrefix: undefined });

/** The project as one file. It need not be open, and may be worked on meanwhile. */
export async function backUp(id: string, holds: Manifest['holds'], options: BackupOptions = {}): Promise<Blob> {
  const { onProgress, deliver } = options;
  // Taken first, so that a decision made meanwhile counts as not backed up.
  const at = Date.now();
  const parts = holds === 'decisions' ? (['decisions'] as const) : (['decisions', 'images'] as const);
  const databases = await Promise.all(parts.map((part) => Database.open(id, part)));
  try {
    const lists = [];
    for (const [i, database] of databases.entries()) {
      const { untyped } = database;
      const stores = database.stores.filter(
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
        if (store === 'settings' && holds === 'lesson') values[0] = forLesson(values[0] as Settings);
        const records = keys.map((key, i): [IDBValidKey, unknown] => [key, values[i]]);
        yield { part, store, records: records.filter(([, value]) => value !== undefined) };
      }
    }
    const file = await writeBackup({ id, holds, at, version: MIGRATIONS.length }, batches());
    await deliver?.(file);
    // A full disk must not cost the person their backup.
    if (holds !== 'lesson') await databases[0].untyped.put('tally', { at, holds }, 'backup').catch(() => undefined);
    return file;
  } finally {
    for (const database of databases) database.close();
  }
}
