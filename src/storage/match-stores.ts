import type { Finder } from '../matching/animal-finder.ts';
import type { Features } from '../matching/features.ts';
import type { Finding } from '../matching/locating.ts';
import type { Database } from './database.ts';
import { singleOf, startingWith, tableOf } from './table.ts';

/** With how many photos had a drawn box, and how many photos there were, when it was trained. */
export type TrainedFinder = Finder & { corrections: number; photos: number };

/** The animal finder, and the boxes and masks that it has found. */
export class FinderStore {
  constructor(private readonly database: Database<'images'>) {}

  finder(): Promise<TrainedFinder | undefined> {
    return this.database.read.get('finder', 'project');
  }

  putFinder(finder: TrainedFinder): Promise<void> {
    return tableOf(this.database, 'finder').put('project', finder);
  }

  findings(): Promise<[key: string, Finding][]> {
    return tableOf(this.database, 'findings').entries();
  }

  putFinding(key: string, finding: Finding): Promise<void> {
    return tableOf(this.database, 'findings').put(key, finding);
  }

  /** Removes some and stores others, as one change. */
  replaceFindings(removed: string[], added: [key: string, Finding][]): Promise<void> {
    return this.database.write(['findings'], (writing) => [
      ...removed.map((key) => writing.objectStore('findings').delete(key)),
      ...added.map(([key, finding]) => writing.objectStore('findings').put(finding, key)),
    ]);
  }

  clear(): Promise<void> {
    return this.database.write(['finder', 'findings'], (writing) => [
      writing.objectStore('finder').clear(),
      writing.objectStore('findings').clear(),
    ]);
  }
}

/** Local features, by their kind and their crop's signature. Kinds that are extracted together are stored together. */
export class LocalFeatureStore {
  constructor(private readonly database: Database<'images'>) {}

  get(kind: string, signature: string): Promise<Features | undefined> {
    return this.database.read.get('localFeatures', [kind, signature]);
  }

  async signatures(kind: string): Promise<string[]> {
    const keys = await this.database.read.getAllKeys('localFeatures', startingWith(kind));
    return keys.map(([, signature]) => signature);
  }

  /** `features` has one entry for each of the `kinds`. */
  put(kinds: string[], signature: string, features: Features[]): Promise<void> {
    return this.database.write(['localFeatures'], (writing) =>
      kinds.map((kind, i) => writing.objectStore('localFeatures').put(features[i], [kind, signature])),
    );
  }

  delete(kinds: string[], signatures: string[]): Promise<void> {
    return this.database.write(['localFeatures'], (writing) =>
      kinds.flatMap((kind) =>
        signatures.map((signature) => writing.objectStore('localFeatures').delete([kind, signature])),
      ),
    );
  }
}

/** What only a Match project stores. */
export function matchStores(database: Database<'images'>) {
  return {
    details: tableOf(database, 'details'),
    finder: new FinderStore(database),
    sharpness: tableOf(database, 'sharpness'),
    localFeatures: new LocalFeatureStore(database),
    searches: tableOf(database, 'searches'),
    descriptors: tableOf(database, 'models'),
    runs: tableOf(database, 'runs'),
    truth: singleOf(tableOf(database, 'truth'), 'project'),
  };
}

export type MatchStores = ReturnType<typeof matchStores>;
