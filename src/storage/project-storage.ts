import { nanoid } from 'nanoid';
import { Database } from './database.ts';
import { DecisionLog } from './decision-log.ts';
import { ImageStore, pictureIn } from './image-store.ts';
import { ImportStore } from './import-store.ts';
import { matchStores } from './match-stores.ts';
import { Mirror } from './mirror.ts';
import { deleteDatabases, storedProjects } from './projects.ts';
import type { Backup, Settings, Tally } from './schema.ts';
import { sortStores } from './sort-stores.ts';
import { singleOf, tableOf, type Single } from './table.ts';

/** Opens a project's databases and makes this the one writer. */
export async function openStorage(id: string) {
  const decisions = await Database.open(id, 'decisions');
  const bulk = await Database.open(id, 'images');
  const token = nanoid();
  await Promise.all([decisions.claim(token), bulk.claim(token)]);
  return {
    settings: singleOf(tableOf(decisions, 'settings'), 'project'),
    latestBackup: singleOf(tableOf(decisions, 'tally'), 'backup') as Single<Backup>,
    log: new DecisionLog(decisions),
    answerFiles: tableOf(decisions, 'proposals'),
    images: await ImageStore.open(bulk),
    imports: new ImportStore(bulk),
    sort: sortStores(bulk),
    match: matchStores(bulk),

    /** Only a project that has opened may hold the mirror's file. */
    startMirror(): void {
      decisions.mirror = new Mirror(id);
      void decisions.mirror.catchUp(decisions.untyped);
    },

    close(): void {
      decisions.close();
      bulk.close();
    },
  };
}

export type ProjectStorage = Awaited<ReturnType<typeof openStorage>>;

/** Opens a Sort project without becoming its writer, so that nothing can be stored through it. */
export async function readSortStorage(id: string) {
  const gone = new Error('That project is no longer in this browser.');
  // Opening a database that is not there would make it.
  if (!(await storedProjects()).includes(id)) throw gone;
  const { settings } = await peekDecisions(id);
  if (settings?.kind !== 'sort') throw gone;
  const decisions = await Database.open(id, 'decisions');
  const bulk = await Database.open(id, 'images');
  return {
    settings,
    log: new DecisionLog(decisions),
    images: await ImageStore.open(bulk),
    stores: sortStores(bulk),
    close(): void {
      decisions.close();
      bulk.close();
    },
  };
}

export async function createStorage(id: string, settings: Settings): Promise<void> {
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
}

/** What can be said of a project without opening it. It has no settings if the browser has lost its decisions. */
export function peekDecisions(id: string): Promise<{ settings?: Settings; tally?: Tally; backup?: Backup }> {
  return Database.using(id, 'decisions', async ({ read }) => ({
    settings: await read.get('settings', 'project'),
    tally: (await read.get('tally', 'project')) as Tally | undefined,
    backup: (await read.get('tally', 'backup')) as Backup | undefined,
  }));
}

/** How many images a project has, and some thumbnails from all over it, since neighbours in a folder look alike. */
export function peekImages(id: string, most: number): Promise<{ count: number; thumbnails: Blob[] }> {
  return Database.using(id, 'images', async (database) => {
    const indexes = await database.read.getAll('index');
    const shown = Math.min(most, indexes[0]?.keys.length ?? 0);
    const numbers = Array.from({ length: shown }, (_, i) => Math.floor((i * indexes.length) / shown));
    const thumbnails = (await database.getMany('packs', numbers)).flatMap((bundle, i) => {
      const index = indexes[numbers[i]];
      const slot = Math.floor((i * index.keys.length) / shown);
      return bundle ? pictureIn(bundle, index, slot, true).blob : [];
    });
    return { count: indexes.reduce((total, { keys }) => total + keys.length, 0), thumbnails };
  });
}
