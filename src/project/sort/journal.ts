import { convertImages, type Decision } from '../../sorting/decisions.ts';
import { withConsequences } from '../../sorting/record/consequences.ts';
import type { ImportedDetails } from '../../sorting/record/label-details.ts';
import { SortState } from '../../sorting/state.ts';
import type { DecisionLog } from '../../storage/decision-log.ts';
import type { ImageStore } from '../../storage/image-store.ts';
import type { Keys } from '../../storage/schema.ts';
import { Journal } from '../core/journal.ts';

/** Images that the project lacks are left out of a decision, so their scores must be too, or the rest would shift. */
function withScoresOfPresent(images: ImageStore, decision: Decision<Keys>): Decision<Keys> {
  const changes = decision.changes.map((change) => {
    if (change.kind !== 'predict' || images.positionsOf(change.images).length === change.images.length) return change;
    return { ...change, scores: change.scores.filter((_, i) => images.find(change.images[i]) !== undefined) };
  });
  return { ...decision, changes };
}

/** In memory a decision names images by position. The log names them by key, so that it outlives their order. */
export class SortJournal extends Journal<SortState, Decision> {
  /** The log's lists of images that the project does not have all of. */
  private readonly incompleteLists: Keys[];
  /** How many images the project had when the log was last read. */
  private readAmong: number;

  constructor(
    private readonly images: ImageStore,
    log: DecisionLog | undefined,
    device: string,
    listeners: { deciding?: () => void; changed: () => void },
    readonly imported: ImportedDetails = () => undefined,
  ) {
    const incompleteLists: Keys[] = [];
    function positionsOf(keys: Keys): Uint32Array {
      const positions = images.positionsOf(keys);
      if (positions.length < keys.length) incompleteLists.push(keys);
      return positions;
    }
    super(
      log,
      {
        fold: (decisions) => new SortState(images.count, decisions),
        store: (decision) => convertImages(decision, (positions) => images.keysOf(positions)),
        revive: (stored) => convertImages(withScoresOfPresent(images, stored as Decision<Keys>), positionsOf),
        reset: { verb: 'reset', clicks: 0, changes: [] },
        deciding: listeners.deciding,
        tally: ({ sorted }) => sorted,
      },
      device,
      listeners.changed,
    );
    this.incompleteLists = incompleteLists;
    this.readAmong = images.count;
  }

  /** No command can rename, move or merge without the rules for rejections and ids. */
  override decide(make: (state: SortState) => Decision | Promise<Decision>): Promise<void> {
    return super.decide(async (state) => withConsequences(state, await make(state), this.imported));
  }

  imagesAdded(): void {
    this.state.extend(this.images.count);
    this.snapshot.forget();
  }

  /** How many images the decisions speak of that the project does not have. */
  countAwaited(): number {
    const named = new Set<bigint>();
    for (const keys of this.incompleteLists) {
      for (const key of keys) named.add(key);
    }
    return named.size - this.images.positionsOf(BigUint64Array.from(named)).length;
  }

  /** Every key that the log has in a list with an image that the project lacks. */
  awaitedKeys(): bigint[] {
    return this.incompleteLists.flatMap((keys) => [...keys]);
  }

  /** If the project had lost images but not the log, this gives those that were imported again their labels back. */
  async takeInAwaited(): Promise<void> {
    if (this.incompleteLists.length === 0 || this.readAmong === this.images.count) return;
    this.readAmong = this.images.count;
    this.incompleteLists.length = 0;
    await this.load();
  }
}
