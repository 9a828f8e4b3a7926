import type { Database } from '../../../storage/database.ts';
import type { StoredSearch } from '../../../storage/schema.ts';

export const startingWith = (first: string): IDBKeyRange => IDBKeyRange.bound([first], [first, []]);

/** The stored searches of each pass over the collection, by the signature of the crop that was searched with. */
export class SearchLog {
  /** Changes whenever a search is added. */
  version = 0;
  private readonly passes = new Map<string, Promise<Map<string, StoredSearch>>>();
  private readonly loaded = new Map<string, Map<string, StoredSearch>>();

  constructor(private readonly database: Database<'images'>) {}

  of(pass: string): Promise<Map<string, StoredSearch>> {
    if (!this.passes.has(pass)) this.passes.set(pass, this.load(pass));
    return this.passes.get(pass)!;
  }

  private async load(pass: string): Promise<Map<string, StoredSearch>> {
    const { store } = this.database.read.transaction('searches');
    const [keys, searches] = await Promise.all([
      store.getAllKeys(startingWith(pass)),
      store.getAll(startingWith(pass)),
    ]);
    const stored = new Map(keys.map(([, signature], i) => [signature, searches[i]]));
    this.loaded.set(pass, stored);
    return stored;
  }

  /** For a pass that `of` has loaded. */
  has(pass: string, signature: string): boolean {
    return this.loaded.get(pass)?.has(signature) ?? false;
  }

  async add(pass: string, searches: [signature: string, StoredSearch][]): Promise<void> {
    const known = await this.of(pass);
    await this.database.write(['searches'], (writing) =>
      searches.map(([signature, search]) => writing.objectStore('searches').put(search, [pass, signature])),
    );
    for (const [signature, search] of searches) known.set(signature, search);
    this.version++;
  }
}
