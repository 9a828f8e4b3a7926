import { nanoid } from 'nanoid';
import type { Bookmark } from '../../../sorting/decisions.ts';
import { pageSize } from '../../../sorting/schedule.ts';
import type { SpanningTree } from '../../../sorting/spanning-tree.ts';
import type { Proposal } from '../../../storage/schema.ts';
import type { SortStores } from '../../../storage/sort-stores.ts';

type Ranking = Uint32Array<ArrayBuffer>;

/** The page of growing that is on screen. */
export interface ShownPage {
  cluster: string;
  bookmark: Bookmark;
  /** It was the next one due, and was not asked for by its cluster. */
  isDue: boolean;
}

/** Enough for undo to step back into earlier passes. Older ones are ranked again. */
const KEPT_RANKINGS = 20;

/**
 * The working material of the loop, which decisions refer to without holding it: each round's candidates, and each
 * pass's ranking. With no stores, as in a rehearsal, only the latest of each is kept.
 */
export class Rounds {
  private latestCandidates?: { id: string; proposals: Proposal[] };
  private latestRanking?: { id: string; images: Ranking };
  private storingRanking?: Promise<void>;
  private shown?: ShownPage & { stamp: string };
  private tree?: { stamp: string; tree: SpanningTree };

  constructor(
    private readonly collection: { readonly count: number },
    private readonly stores?: Pick<SortStores, 'candidates' | 'rankings'>,
    private readonly fixedPageSize?: number,
  ) {}

  get pageSize(): number {
    return this.fixedPageSize ?? pageSize(this.collection.count);
  }

  async candidates(id: string): Promise<Proposal[]> {
    if (this.latestCandidates?.id === id) return this.latestCandidates.proposals;
    const proposals = await this.stores?.candidates.get(id);
    if (proposals) this.latestCandidates = { id, proposals };
    return proposals ?? [];
  }

  /** Resolves to the round's id. */
  async addCandidates(proposals: Proposal[]): Promise<string> {
    const id = nanoid();
    await this.stores?.candidates.put(id, proposals);
    this.latestCandidates = { id, proposals };
    return id;
  }

  /** Empty if it is no longer kept. */
  async ranking(id: string): Promise<Ranking> {
    if (this.latestRanking?.id === id) return this.latestRanking.images;
    if (!id) return new Uint32Array();
    await this.storingRanking;
    const images = await this.stores?.rankings.get(id);
    if (images) this.latestRanking = { id, images };
    return images ?? new Uint32Array();
  }

  /** Returns its id. Nothing waits for the disk, since a lost ranking is only made again. */
  addRanking(images: Ranking): string {
    // Ids sort by age, so the oldest are the first keys.
    const id = `${Date.now().toString(36).padStart(10, '0')}-${nanoid(6)}`;
    this.latestRanking = { id, images };
    this.storingRanking = this.storeRanking(id, images).catch(() => undefined);
    return id;
  }

  private async storeRanking(id: string, images: Ranking): Promise<void> {
    if (!this.stores) return;
    const { rankings } = this.stores;
    await rankings.put(id, images);
    const outdated = (await rankings.keys()).slice(0, -KEPT_RANKINGS);
    if (outdated.length > 0) await rankings.delete(outdated);
  }

  /** The page stays on screen for as long as the stamp does, whatever the classifier learns meanwhile. */
  show(stamp: string, page: ShownPage): void {
    this.shown = { ...page, stamp };
  }

  shownAt(stamp: string): ShownPage | undefined {
    return this.shown?.stamp === stamp ? this.shown : undefined;
  }

  /** HDBSCAN*'s tree serves every minimum cluster size, so the latest is kept for as long as the stamp stays. */
  async spanningTree(stamp: string, build: () => Promise<SpanningTree>): Promise<SpanningTree> {
    if (this.tree?.stamp !== stamp) this.tree = { stamp, tree: await build() };
    return this.tree.tree;
  }
}
