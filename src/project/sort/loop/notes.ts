import type { Database } from '../../../storage/database.ts';
import type { Proposal } from '../../../storage/schema.ts';

interface Kept {
  candidates: Proposal[];
  rankings: Uint32Array<ArrayBuffer>;
}

/** Enough for undo to step back into earlier passes; older ones are ranked again. */
const KEPT_RANKINGS = 20;

/** What decisions refer to without holding: rounds of candidates, and rankings. With no database, only the latest. */
export class Notes {
  private readonly latest: { [Store in keyof Kept]?: { id: string; value: Kept[Store] } } = {};
  private storing?: Promise<unknown>;

  constructor(private readonly database?: Database<'images'>) {}

  async get<Store extends keyof Kept>(store: Store, id: string): Promise<Kept[Store] | undefined> {
    const latest = this.latest[store];
    if (latest?.id === id) return latest.value;
    if (!id) return;
    await this.storing;
    const value = (await this.database?.read.get(store, id)) as Kept[Store] | undefined;
    if (value) Object.assign(this.latest, { [store]: { id, value } });
    return value;
  }

  async putCandidates(id: string, value: Proposal[]): Promise<void> {
    await this.database?.write(['candidates'], (writing) => [writing.objectStore('candidates').put(value, id)]);
    this.latest.candidates = { id, value };
  }

  /** Nothing waits for the disk, since a lost ranking is only made again. Ids must sort by age. */
  putRanking(id: string, value: Kept['rankings']): void {
    this.latest.rankings = { id, value };
    const stored = this.database?.write(['rankings'], (writing) => {
      const rankings = writing.objectStore('rankings');
      const drop = (ids: string[]) => Promise.all(ids.slice(0, -KEPT_RANKINGS).map((old) => rankings.delete(old)));
      return [rankings.put(value, id), rankings.getAllKeys().then(drop)];
    });
    this.storing = stored?.catch(() => undefined);
  }
}
