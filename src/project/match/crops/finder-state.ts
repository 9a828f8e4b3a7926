import type { Finding } from '../../../matching/locating.ts';
import type { FinderStore, TrainedFinder } from '../../../storage/match-stores.ts';

/** Starts the stored key of a finding that the teacher has rechecked, until it takes the place of the student's. */
const WAITING = 'waiting ';

/** What the animal finder has learned and found, and whether it can run. */
export class FinderState {
  private lacksNetworks = false;
  private wasRequested = false;
  private changes = 0;

  private constructor(
    private readonly store: FinderStore,
    private readonly found: Map<string, Finding>,
    private readonly rechecked: Map<string, Finding>,
    private corrections: number,
  ) {}

  static async open(store: FinderStore): Promise<FinderState> {
    const findings = new Map<string, Finding>();
    const rechecked = new Map<string, Finding>();
    for (const [key, finding] of await store.findings()) {
      if (key.startsWith(WAITING)) rechecked.set(key.slice(WAITING.length), finding);
      else findings.set(key, finding);
    }
    const trained = await store.finder();
    return new FinderState(store, findings, rechecked, trained?.corrections ?? 0);
  }

  /** Proposed boxes by photo, and the masks of drawn boxes by their signature. */
  get findings(): ReadonlyMap<string, Finding> {
    return this.found;
  }

  /** Changes whenever the findings in use do. */
  get version(): number {
    return this.changes;
  }

  /** The teacher's findings that are not in use yet, by the same keys. */
  get waiting(): ReadonlyMap<string, Finding> {
    return this.rechecked;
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
    this.changes++;
  }

  async addWaiting(key: string, finding: Finding): Promise<void> {
    await this.store.putFinding(WAITING + key, finding);
    this.rechecked.set(key, finding);
  }

  async useWaiting(): Promise<void> {
    const entries = [...this.rechecked];
    const storedKeys = entries.map(([key]) => WAITING + key);
    await this.store.replaceFindings(storedKeys, entries);
    for (const [key, finding] of entries) this.found.set(key, finding);
    this.rechecked.clear();
    this.changes++;
  }

  /** Drops the trained finder and all that it found. */
  async forget(): Promise<void> {
    await this.store.clear();
    this.found.clear();
    this.rechecked.clear();
    this.changes++;
  }
}
