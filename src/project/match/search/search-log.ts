import type { StoredSearch } from '../../../storage/schema.ts';
import type { Table } from '../../../storage/table.ts';

/** By the signature of the crop that was searched with. */
export type PassSearches = ReadonlyMap<string, StoredSearch>;

/** The stored searches of each pass over the collection. */
export class SearchLog {
  private additions = 0;
  private readonly loading = new Map<string, Promise<PassSearches>>();
  private readonly loaded = new Map<string, Map<string, StoredSearch>>();

  constructor(private readonly table: Table<[pass: string, signature: string], StoredSearch>) {}

  /** Changes whenever a search is added. */
  get version(): number {
    return this.additions;
  }

  of(pass: string): Promise<PassSearches> {
    if (!this.loading.has(pass)) this.loading.set(pass, this.load(pass));
    return this.loading.get(pass)!;
  }

  private async load(pass: string): Promise<PassSearches> {
    const entries = await this.table.entries(pass);
    const searches = new Map(entries.map(([[, signature], search]) => [signature, search]));
    this.loaded.set(pass, searches);
    return searches;
  }

  /** For a pass that `of` has loaded. */
  has(pass: string, signature: string): boolean {
    return this.loaded.get(pass)?.has(signature) ?? false;
  }

  async forget(pass: string): Promise<void> {
    await this.table.delete(await this.table.keys(pass));
    this.loading.delete(pass);
    this.loaded.delete(pass);
  }

  async add(pass: string, searches: [signature: string, StoredSearch][]): Promise<void> {
    await this.of(pass);
    await this.table.putAll(searches.map(([signature, search]) => [[pass, signature], search]));
    for (const [signature, search] of searches) this.loaded.get(pass)!.set(signature, search);
    this.additions++;
  }
}
