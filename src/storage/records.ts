import { range } from 'd3-array';
import { nanoid } from 'nanoid';
import type { Manifest, Records } from '../formats/backup.ts';
import { Database } from './database.ts';
import { Unsound } from './integrity/check.ts';
import { MIGRATIONS, type Part } from './migrations.ts';
import type { Backup, Settings, Stamp } from './schema.ts';

// A project as plain records, which is how backups and the mirror hold it.

export type Progress = (share: number) => void;
export type RecordReaders = (() => Records | Promise<Records>)[];

/** Reductions are quick to make again, a training under way is large, and both could change while they are being read. */
const LEFT_OUT = ['reduced', 'reductions', 'checkpoints'];
/** A lesson has nothing about who helped to make it. */
const PRIVATE = ['proposals'];
/** Records of these are megabytes each. */
const BULKY = [
  'packs',
  'details',
  'models',
  'classifiers',
  'archives',
  'rows',
  'columns',
  'attachments',
  'reportDetails',
  'proposals',
];
const RECORDS_AT_ONCE = 512;
const FEATURE_RECORDS_AT_ONCE = 32;

export const partsHeld = (holds: Manifest['holds']): Part[] =>
  holds === 'decisions' ? ['decisions'] : ['decisions', 'images'];

function batchSizeOf(store: string): number {
  if (BULKY.includes(store)) return 1;
  return /features/i.test(store) ? FEATURE_RECORDS_AT_ONCE : RECORDS_AT_ONCE;
}

/** Each participant signs their own files, and has ids of their own. */
const forLesson = (settings: Settings) => ({
  ...settings,
  person: undefined,
  wildbookPrefix: undefined,
  wildbookIds: undefined,
});

/** The keys are listed in one transaction, so that what arrives later is left out whole. */
async function listBatches(database: Database<Part>, part: Part, holds: Manifest['holds']): Promise<RecordReaders> {
  const leftOut = holds === 'lesson' ? [...LEFT_OUT, ...PRIVATE] : LEFT_OUT;
  const stores = database.stores.filter((store) => !leftOut.includes(store));
  const listing = database.untyped.transaction(stores);
  const keysByStore = await Promise.all(stores.map((store) => listing.objectStore(store).getAllKeys()));

  async function read(store: string, keys: IDBValidKey[]): Promise<Records> {
    const values: unknown[] = await database.getMany(store as never, keys as never[]);
    if (store === 'settings' && holds === 'lesson') values[0] = forLesson(values[0] as Settings);
    const records = keys.map((key, i): [IDBValidKey, unknown] => [key, values[i]]);
    return { part, store, records: records.filter(([, value]) => value !== undefined) };
  }
  return stores.flatMap((store, i) => {
    const keys = keysByStore[i];
    const size = batchSizeOf(store);
    return range(0, keys.length, size).map((first) => () => read(store, keys.slice(first, first + size)));
  });
}

/** The project need not be open, and may be worked on meanwhile. */
export async function* readRecords(
  id: string,
  holds: Manifest['holds'],
  onProgress?: Progress,
): AsyncGenerator<Records> {
  const parts = partsHeld(holds);
  const databases = await Promise.all(parts.map((part) => Database.open(id, part)));
  try {
    let readers: RecordReaders = [];
    for (const [i, database] of databases.entries())
      readers = readers.concat(await listBatches(database, parts[i], holds));
    for (const [done, read] of readers.entries()) {
      onProgress?.(done / readers.length);
      yield read();
    }
  } finally {
    for (const database of databases) database.close();
  }
}

/** Stores records of any released format. Opening the databases then migrates them, as it would their own. */
export async function writeRecords(
  { id, parts }: { id: string; parts: Part[] },
  version: number,
  readers: RecordReaders,
  onProgress?: Progress,
): Promise<void> {
  const databases = new Map<Part, Database<Part>>();
  try {
    for (const part of parts) {
      const database = await Database.open(id, part, MIGRATIONS.slice(0, version));
      databases.set(part, database);
      await database.claim(nanoid());
    }
    for (const [done, read] of readers.entries()) {
      onProgress?.(done / readers.length);
      const { part, store, records } = await read();
      const database = databases.get(part);
      if (!database?.stores.includes(store)) throw new Unsound(store);
      await database.putAll(store, records);
    }
  } finally {
    for (const database of databases.values()) database.close();
  }
}

/** It takes no claim, since the tab that has the project open must stay its writer. */
export function noteBackup(id: string, backup: Backup): Promise<unknown> {
  return Database.using(id, 'decisions', ({ untyped }) => untyped.put('tally', backup, 'backup'));
}

/** Replaces a restored project's settings and backup status, given the old settings and the log's last entry. */
export function rewriteSettings(
  id: string,
  rewrite: (settings: Settings, latest?: Stamp) => { settings: Settings; backup?: Backup },
): Promise<void> {
  return Database.using(id, 'decisions', async (database) => {
    await database.claim(nanoid());
    const stored = await database.read.get('settings', 'project');
    const latest = await database.read.transaction('log').store.openCursor(null, 'prev');
    const { settings, backup } = rewrite(stored!, latest?.value);
    await database.write(['settings', 'tally'], (writing) => [
      writing.objectStore('settings').put(settings, 'project'),
      backup ? writing.objectStore('tally').put(backup, 'backup') : writing.objectStore('tally').delete('backup'),
    ]);
  });
}
