export type JobKind =
  'import' | 'embed' | 'cluster' | 'map' | 'compare' | 'train' | 'export' | 'find' | 'crop' | 'match';

export interface JobStatus {
  kind: JobKind;
  state: 'running' | 'paused' | 'failed';
  done: number;
  total: number;
  /** Items a second, once there is enough to go by. */
  rate?: number;
  /** What the job is working on, or why it failed. */
  detail: string;
}

export interface Job {
  readonly signal: AbortSignal;
  describe(detail: string): void;
  report(done: number, total: number): void;
  /** Waits while the job is paused, and throws once it has been stopped. */
  checkpoint(): Promise<void>;
  /** Works through items, several at a time, with progress and a checkpoint before each. */
  each<T>(items: T[], atOnce: number, work: (item: T) => Promise<void>, counts?: (item: T) => number): Promise<void>;
}

interface Running {
  status: JobStatus;
  work: (job: Job) => Promise<void>;
  finished: Promise<void>;
  /** Asked for again while running, so it may have missed something. */
  again: boolean;
  stopper: AbortController;
  /** Whoever is waiting out a pause. */
  sleepers: (() => void)[];
}

const RATE_WINDOW_MS = 20_000;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Runs long work, one job of each kind. A job finds what is left to do in storage, so running it again resumes it. */
export class Jobs {
  private readonly running = new Map<JobKind, Running>();
  private closed = false;

  constructor(private readonly changed: () => void) {}

  get statuses(): JobStatus[] {
    return [...this.running.values()].map(({ status }) => status);
  }

  has(kind: JobKind): boolean {
    return this.running.has(kind);
  }

  start(kind: JobKind, work: Running['work']): void {
    if (this.closed) return;
    const known = this.running.get(kind);
    if (known && known.status.state !== 'failed') {
      known.again = true;
      return;
    }
    const status: JobStatus = { kind, state: 'running', done: 0, total: 0, detail: '' };
    const running: Running = {
      status,
      work,
      again: true,
      finished: Promise.resolve(),
      stopper: new AbortController(),
      sleepers: [],
    };
    this.running.set(kind, running);
    running.finished = this.run(running);
    this.changed();
  }

  /** For work that a person waits on: its failure goes to them, and a second request joins the first. */
  async runOnce(kind: JobKind, work: Running['work']): Promise<void> {
    if (!this.has(kind)) this.start(kind, work);
    try {
      await this.finished(kind);
    } finally {
      this.running.delete(kind);
      this.changed();
    }
  }

  private async run(running: Running): Promise<void> {
    const { status } = running;
    const { signal } = running.stopper;
    let samples: { at: number; done: number }[] = [];
    const job: Job = {
      signal,
      describe: (detail) => {
        Object.assign(status, { detail, done: 0, total: 0, rate: undefined });
        samples = [];
        this.changed();
      },
      report: (done, total) => {
        const at = performance.now();
        samples = samples.filter((sample) => at - sample.at < RATE_WINDOW_MS && sample.done <= done);
        const seconds = (at - (samples[0]?.at ?? at)) / 1000;
        if (seconds > 0.5) status.rate = (done - samples[0].done) / seconds;
        samples.push({ at, done });
        Object.assign(status, { done, total });
        this.changed();
      },
      checkpoint: async () => {
        if (status.state === 'paused' && !signal.aborted) {
          await new Promise<void>((wake) => running.sleepers.push(wake));
          samples = [];
        }
        signal.throwIfAborted();
      },
      each: async (items, atOnce, work, counts = () => 1) => {
        const total = items.reduce((sum, item) => sum + counts(item), 0);
        let [next, done] = [0, 0];
        async function lane(): Promise<void> {
          while (next < items.length) {
            const item = items[next++];
            await job.checkpoint();
            await work(item);
            job.report((done += counts(item)), total);
          }
        }
        // After a failure the other lanes finish their item and take no more.
        const lanes = Array.from({ length: atOnce }, () => lane().finally(() => (next = items.length)));
        await Promise.allSettled(lanes);
        await Promise.all(lanes);
      },
    };
    try {
      while (running.again) {
        running.again = false;
        await running.work(job);
      }
      this.running.delete(status.kind);
    } catch (error) {
      Object.assign(status, { state: 'failed', detail: messageOf(error) });
    }
    this.changed();
  }

  pause(kind: JobKind): void {
    const status = this.running.get(kind)?.status;
    if (status?.state === 'running') status.state = 'paused';
    this.changed();
  }

  /** Carries on after a pause, or tries again after a failure. */
  resume(kind: JobKind): void {
    const running = this.running.get(kind);
    if (!running) return;
    if (running.status.state === 'failed') return this.start(kind, running.work);
    running.status.state = 'running';
    for (const wake of running.sleepers.splice(0)) wake();
    this.changed();
  }

  /** Resolves when no job of these kinds is left, and rejects with the message of one that failed. */
  async finished(...kinds: JobKind[]): Promise<void> {
    for (const kind of kinds) {
      const running = this.running.get(kind);
      await running?.finished;
      if (running?.status.state === 'failed') throw new Error(running.status.detail);
    }
  }

  /** Ends a job at its next checkpoint. What it has committed stays. */
  async stop(kind: JobKind): Promise<void> {
    const running = this.running.get(kind);
    if (!running) return;
    running.stopper.abort(new Error('The work was stopped.'));
    for (const wake of running.sleepers.splice(0)) wake();
    await running.finished;
    if (this.running.get(kind) === running) this.running.delete(kind);
    this.changed();
  }

  close(): void {
    this.closed = true;
    for (const kind of this.running.keys()) void this.stop(kind);
  }
}
