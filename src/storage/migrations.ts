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

/** A project's features and heads are those of its own specimen model, which now has another name. */
function keepingModel(record: object) {
  const { chosenRecipe, recognised } = record as { chosenRecipe?: string; recognised?: { recipe: string } };
  return {
    ...record,
    ...(chosenRecipe === 'specimen' && { chosenRecipe: 'specimen-0.2' }),
    ...(recognised?.recipe === 'specimen' && { specimenRecipe: 'specimen-0.2' }),
  };
}

/** Any table could store its labels in EcoTaxa's column, where they passed for what EcoTaxa holds. */
const keepEcotaxaApart: Step = async (_, transaction) => {
  const columns = transaction.objectStore('columns');
  const category = 'object_annotation_category';
  const keys = await columns.getAllKeys(IDBKeyRange.bound([category, 0], [category, Infinity]));
  for (const [, chunk] of keys as [string, number][]) {
    if (await columns.getKey(['object_annotation_status', chunk])) continue;
    const name = (await columns.getKey(['label', chunk])) ? `${category} (table)` : 'label';
    await columns.put(await columns.get([category, chunk]), [name, chunk]);
    await columns.delete([category, chunk]);
  }
};

async function stateIndividuals(transaction: Parameters<Step>[1]): Promise<void> {
  const log = transaction.objectStore('log');
  const keys = await log.getAllKeys();
  const entries = upgradeMatchLog((await log.getAll()) as OldEntry[]);
  await Promise.all(entries.map((entry, i) => log.put(entry, keys[i])));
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
    async decisions(_, transaction) {
      const settings = transaction.objectStore('settings');
      const stored = (await settings.get('project')) as { kind: string } | undefined;
      if (stored?.kind === 'sort') await settings.put({ ...keepingModel(stored), hasUntypedSources: true }, 'project');
      if (stored?.kind === 'match') await stateIndividuals(transaction);
    },
    async images(database, transaction) {
      createStores(['reports', 'reportDetails'])(database, transaction);
      await keepEcotaxaApart(database, transaction);
      createStores(['sharpness', 'classifiers', 'checkpoints'])(database, transaction);
    },
  },
];
