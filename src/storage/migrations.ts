import type { IDBPDatabase, IDBPTransaction } from 'idb';
import { upgradeMatchLog, type OldEntry } from './format-2/match-log.ts';

export type Part = 'images' | 'decisions';

/** Runs inside the upgrade transaction, so it happens whole or not at all. Untyped, as the schema moves on. */
export type Step = (
  database: IDBPDatabase,
  transaction: IDBPTransaction<unknown, string[], 'versionchange'>,
) => unknown;

export type Migration = Record<Part, Step>;

function createStores(names: string[]): Step {
  return (database) => names.forEach((name) => database.createObjectStore(name));
}

/** What was matched before there was a finder stays as it was matched. */
function unmasked(record: unknown) {
  const { options, ...rest } = record as { options: object };
  return { ...rest, options: { ...options, mask: false } };
}

/** Entry n takes format version n to n + 1. Never edit a released one: add the next, with a fixture. */
export const MIGRATIONS: readonly Migration[] = [
  {
    decisions: createStores(['writer', 'settings', 'tally', 'log']),
    images: createStores([
      'writer',
      'packs',
      'index',
      'origins',
      'copies',
      'skipped',
      'imports',
      'archives',
      'details',
      'truth',
      'embedded',
      'features',
      'reduced',
      'reductions',
      'candidates',
      'comparisons',
      'rankings',
      'localFeatures',
      'searches',
      'runs',
    ]),
  },
  {
    async decisions(database, transaction) {
      createStores(['proposals'])(database, transaction);
      for await (const settings of transaction.objectStore('settings'))
        if ('options' in settings.value) await settings.update(unmasked(settings.value));
    },
    async images(database, transaction) {
      createStores(['models', 'heads', 'attachments', 'rows', 'columns', 'taxa', 'finder', 'findings'])(
        database,
        transaction,
      );
      for await (const pack of transaction.objectStore('index')) {
        const origins = (await transaction.objectStore('origins').get(pack.key)) as { source: string }[];
        await pack.update({ ...(pack.value as object), source: origins[0].source });
      }
      for await (const run of transaction.objectStore('runs')) await run.update(unmasked(run.value));
      // Files are counted differently now. An unfinished import starts over, and passes by what is in.
      for await (const pending of transaction.objectStore('imports'))
        await pending.update({ ...(pending.value as object), done: 0 });
    },
  },
  {
    async decisions(_database, transaction) {
      const settings = (await transaction.objectStore('settings').get('project')) as { kind: string } | undefined;
      if (settings?.kind !== 'match') return;
      const log = transaction.objectStore('log');
      const keys = await log.getAllKeys();
      const entries = upgradeMatchLog((await log.getAll()) as OldEntry[]);
      await Promise.all(entries.map((entry, i) => log.put(entry, keys[i])));
    },
    images: createStores(['reports', 'reportDetails']),
  },
];
