import type { Database } from '../../storage/database.ts';
import type { Proposal } from '../../storage/schema.ts';

interface Kept {
  candidates: Proposal[];
  rankings: Uint32Array<ArrayBuffer>;
}

/** Enough for undo to step back into earlier passes; older ones are ranked again. */
const KEPT_RANKINGS = 20;

/** What decisions refer to without holding: rounds of candidates, and rankings. With no database, only the latest. */
export class Notes {
  private readonly latest: { [Store in keyof Kept]?: { id: string; value: Kept[Store] } } = {};

  constructor(private readonly database?: Database<'images'>) {}

  async get<Store extends keyof Kept>(store: Store, id: string): Promise<Kept[Store] | undefined> {
    const latest = this.latest[store];
    if (latest?.id === id) return latest.value;
    const value = (await this.database?.read.get(store, id)) as Kept[Store] | undefined;
    if (value) Object.assign(this.latest, { [store]: { id, value } });
    return value;
  }

  /** Ids of rankings must sort by age. */
  async put<Store extends keyof Kept>(store: Store, id: string, value: Kept[Store]): Promise<void> {
    const stale = store === 'rankings' ? (await this.database?.read.getAllKeys(store))?.slice(0, -KEPT_RANKINGS) : [];
    await this.database?.write([store], (writing) => {
      const records = writing.objectStore<keyof Kept>(store);
      return [...(stale ?? []).map((key) => records.delete(key)), records.put(value, id)];
    });
    Object.assign(this.latest, { [store]: { id, value } });
  }
}
