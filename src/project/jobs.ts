export type JobKind = 'import' | 'embed' | 'cluster';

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
  /** Waits while the job is paused, and throws once the project has closed. */
  checkpoint(): Promise<void>;
}

interface Running {
  status: JobStatus;
  work: (job: Job) => Promise<void>;
  finished: Promise<void>;
  /** Asked for again while running, so it may have missed something. */
  again: boolean;
  wake?: () => void;
}

const RATE_WINDOW_MS = 20_000;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Runs long work, one job of each kind. A job finds what is left to do in storage, so running it again resumes it. */
export class Jobs {
  private readonly running = new Map<JobKind, Running>();
  private readonly closing = new AbortController();

  constructor(private readonly changed: () => void) {}

  get statuses(): JobStatus[] {
    return [...this.running.values()].map(({ status }) => status);
  }

  has(kind: JobKind): boolean {
    return this.running.has(kind);
  }

  start(kind: JobKind, work: Running['work']): void {
    const known = this.running.get(kind);
    if (known && known.status.state !== 'failed') {
      known.again = true;
      return;
    }
    const status: JobStatus = { kind, state: 'running', done: 0, total: 0, detail: '' };
    const running: Running = { status, work, again: true, finished: Promise.resolve() };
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
    const { signal } = this.closing;
    let samples: { at: number; done: number }[] = [];
    const job: Job = {
      signal,
      describe: (detail) => {
        status.detail = detail;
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
          await new Promise<void>((wake) => (running.wake = wake));
          samples = [];
        }
        signal.throwIfAborted();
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
    running.wake?.();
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

  close(): void {
    this.closing.abort(new Error('The project was closed.'));
    for (const { wake } of this.running.values()) wake?.();
  }
}
