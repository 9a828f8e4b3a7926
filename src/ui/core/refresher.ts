const SHORTEST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 5000;
/** Showing a job's progress may take this share of the worker's time, which the job loses. */
const PROGRESS_SHARE = 0.05;

/** Calls `refresh` once for many notices. A large project is slow to count, so progress alone asks for it less often. */
export class Refresher {
  private due?: { at: number; timer: ReturnType<typeof setTimeout> };
  /** How long the last two took. One alone may only have waited behind other work. */
  private durations = [0, 0];

  constructor(private readonly refresh: () => Promise<void>) {}

  afterChange(): void {
    this.within(SHORTEST_WAIT_MS);
  }

  afterProgress(): void {
    const affordable = Math.min(...this.durations) / PROGRESS_SHARE;
    this.within(Math.max(SHORTEST_WAIT_MS, Math.min(LONGEST_WAIT_MS, affordable)));
  }

  private within(ms: number): void {
    const at = performance.now() + ms;
    if (this.due && this.due.at <= at) return;
    clearTimeout(this.due?.timer);
    this.due = { at, timer: setTimeout(() => void this.run(), ms) };
  }

  private async run(): Promise<void> {
    this.due = undefined;
    const start = performance.now();
    // A project that has closed has nothing to show.
    await this.refresh().catch(() => undefined);
    this.durations = [this.durations[1], performance.now() - start];
  }
}
