import type { StoredSearch } from '../../../storage/schema.ts';
import type { Table } from '../../../storage/table.ts';

/** By the signature of the crop that was searched with. */
export type PassSearches = ReadonlyMap<string, StoredSearch>;

const STEPS_IN_PASS = 32;

/** The stored searches of each pass over the collection. */
export class SearchLog {
  private steps = 0;
  /** The searches that were added since the version last changed. */
  private unsettled = 0;
  private readonly loading = new Map<string, Promise<PassSearches>>();
  private readonly loaded = new Map<string, Map<string, StoredSearch>>();

  constructor(private readonly table: Table<[pass: string, signature: string], StoredSearch>) {}

  /** Ranking a large collection takes seconds, so this changes only a few times in a pass, and when that is settled. */
  get version(): number {
    return this.steps;
  }

  /** Call it when a pass is paused or has ended, for whatever reason. */
  settle(): void {
    if (this.unsettled > 0) this.steps++;
    this.unsettled = 0;
  }

  of(pass: string): Promise<PassSearches> {
    if (!this.loading.has(pass)) this.loading.set(pass, this.load(pass));
    return this.loading.get(pass)!;
  }

  private async load(pass: string): Promise<PassSearches> {
    const entries = await this.table.entries(pass);
    const searches = new Map(entries.map(([[, signature], search]) => [signature, search]));
    // Storage gives a new string for every mention of a crop, and those would take hundreds of megabytes.
    const shared = new Map(Array.from(searches.keys(), (signature) => [signature, signature]));
    for (const search of searches.values()) search.others = search.others.map((other) => shared.get(other) ?? other);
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
    const loaded = this.loaded.get(pass)!;
    const isFirst = loaded.size === 0;
    for (const [signature, search] of searches) loaded.set(signature, search);
    this.unsettled += searches.length;
    if (isFirst || STEPS_IN_PASS * this.unsettled >= searches[0][1].size) this.settle();
  }
}
