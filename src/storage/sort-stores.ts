import type { Database } from './database.ts';
import { FeatureTables } from './feature-tables.ts';
import { Metadata } from './metadata.ts';
import { singleOf, tableOf } from './table.ts';

/** What only a Sort project stores. */
export function sortStores(database: Database<'images'>) {
  return {
    features: new FeatureTables(database),
    metadata: new Metadata(database),
    ownModel: singleOf(tableOf(database, 'models'), 'own'),
    classifiers: tableOf(database, 'classifiers'),
    taxa: singleOf(tableOf(database, 'taxa'), 'project'),
    candidates: tableOf(database, 'candidates'),
    rankings: tableOf(database, 'rankings'),
    comparison: singleOf(tableOf(database, 'comparisons'), 'latest'),
  };
}

export type SortStores = ReturnType<typeof sortStores>;
