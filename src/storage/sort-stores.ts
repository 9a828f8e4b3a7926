import type { Database } from './database.ts';
import { FeatureTables } from './feature-tables.ts';
import { Metadata } from './metadata.ts';
import type { NetworkCheckpoint, NetworkRun } from './network-runs.ts';
import { singleOf, tableOf, type Single } from './table.ts';

/** What only a Sort project stores. */
export function sortStores(database: Database<'images'>) {
  const checkpoints = tableOf(database, 'checkpoints');
  return {
    features: new FeatureTables(database),
    metadata: new Metadata(database),
    models: tableOf(database, 'models'),
    networkRuns: {
      run: singleOf(checkpoints, 'run') as Single<NetworkRun>,
      checkpoint: singleOf(checkpoints, 'checkpoint') as Single<NetworkCheckpoint>,
      forget: (...keys: ('run' | 'checkpoint')[]) => checkpoints.delete(keys),
    },
    classifiers: tableOf(database, 'classifiers'),
    taxa: singleOf(tableOf(database, 'taxa'), 'project'),
    candidates: tableOf(database, 'candidates'),
    rankings: tableOf(database, 'rankings'),
    comparison: singleOf(tableOf(database, 'comparisons'), 'latest'),
  };
}

export type SortStores = ReturnType<typeof sortStores>;
