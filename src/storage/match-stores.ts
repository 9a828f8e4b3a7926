import type { Database } from './database.ts';
import { singleOf, tableOf } from './table.ts';

/** What only a Match project stores. */
export function matchStores(database: Database<'images'>) {
  return {
    truth: singleOf(tableOf(database, 'truth'), 'project'),
  };
}

export type MatchStores = ReturnType<typeof matchStores>;
