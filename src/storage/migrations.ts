import type { IDBPDatabase, IDBPTransaction } from 'idb';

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

/** Entry n takes format version n to n + 1. Never edit a released one: add the next, with a fixture. */
export const MIGRATIONS: readonly Migration[] = [
  {
    decisions: createStores(['writer', 'settings', 'tally', 'log']),
    images: createStores([
      ...['writer', 'packs', 'index', 'origins', 'copies', 'skipped', 'imports', 'archives', 'details', 'truth'],
      ...[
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
      ],
    ]),
  },
  { decisions: createStores([]), images: createStores(['models', 'heads']) },
];
