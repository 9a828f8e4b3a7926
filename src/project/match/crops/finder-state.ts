import type { Finding } from '../../../matching/locating.ts';
import type { FinderStore, TrainedFinder } from '../../../storage/match-stores.ts';

/** What the animal finder has learned and found, and whether it can run. */
export class FinderState {
  private lacksNetworks = false;
  private wasRequested = false;

  private constructor(
    private readonly store: FinderStore,
    private readonly found: Map<string, Finding>,
    private corrections: number,
  ) {}

  static async open(store: FinderStore): Promise<FinderState> {
    const findings = new Map(await store.findings());
    const trained = await store.finder();
    return new FinderState(store, findings, trained?.corrections ?? 0);
  }

  /** Proposed boxes by photo, and the masks of drawn boxes by their signature. */
  get findings(): ReadonlyMap<string, Finding> {
    return this.found;
  }

  /** How many photos had a drawn box when the finder was last trained. */
  get correctionsLearned(): number {
    return this.corrections;
  }

  /** Its networks could not be loaded the last time that it was needed. */
  get isMissing(): boolean {
    return this.lacksNetworks;
  }

  /** The person asked for finding or matching, so photos that were matched whole may get a box too. */
  get isRequested(): boolean {
    return this.wasRequested;
  }

  request(): void {
    this.wasRequested = true;
  }

  /** Without its networks a request lapses, so that their return does not end any pairs unasked. */
  setMissing(isMissing: boolean): void {
    this.lacksNetworks = isMissing;
    if (isMissing) this.wasRequested = false;
  }

  trained(): Promise<TrainedFinder | undefined> {
    return this.store.finder();
  }

  async saveTrained(finder: TrainedFinder): Promise<void> {
    await this.store.putFinder(finder);
    this.corrections = finder.corrections;
  }

  async addFinding(key: string, finding: Finding): Promise<void> {
    await this.store.putFinding(key, finding);
    this.found.set(key, finding);
  }

  /** Drops the trained finder and all that it found. */
  async forget(): Promise<void> {
    await this.store.clear();
    this.found.clear();
  }
}
