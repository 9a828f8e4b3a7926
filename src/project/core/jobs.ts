import { Job, type Change, type JobKind, type JobStatus } from './running-job.ts';

export type { Job, JobKind, JobStatus };

type Work<Result = void> = (job: Job) => Promise<Result>;

interface Running {
  job: Job;
  work: Work;
  /** Never rejects: a failure is in the job's status. */
  finished: Promise<void>;
  /** Asked for again while running, so it may have missed something. */
  isDueAgain: boolean;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Runs long work, one job of each kind. A job finds what is left to do in storage, so running it again resumes it. */
export class Jobs {
  private readonly running = new Map<JobKind, Running>();
  private isClosed = false;
  /** How many imports have ended. A short one may never be seen among the statuses. */
  importsEnded = 0;

  constructor(private readonly changed: (change?: Change) => void) {}

  get statuses(): JobStatus[] {
    return Array.from(this.running.values(), ({ job }) => job.status);
  }

  has(kind: JobKind): boolean {
    return this.running.has(kind);
  }

  private active(kind: JobKind): Running | undefined {
    const running = this.running.get(kind);
    return running?.job.status.state === 'failed' ? undefined : running;
  }

  /** For work in the background. If its kind is under way, this work follows when that ends. */
  start(kind: JobKind, work: Work): void {
    if (this.isClosed) return;
    const active = this.active(kind);
    if (active) {
      active.work = work;
      active.isDueAgain = true;
      return;
    }
    const running = { job: new Job(kind, this.changed), work, isDueAgain: true, finished: Promise.resolve() };
    this.running.set(kind, running);
    running.finished = this.runToEnd(running);
    this.changed();
  }

  /** For work that a person waits on. It takes its turn behind others of its kind, and its result or failure goes to them. */
  async run<Result>(kind: JobKind, work: Work<Result>): Promise<Result> {
    for (let active = this.active(kind); active; active = this.active(kind)) await active.finished;
    if (this.isClosed) throw new Error('The project was closed.');
    let result!: Promise<Result>;
    this.start(kind, async (job) => {
      result = work(job);
      await result.catch(() => undefined);
    });
    await this.running.get(kind)?.finished;
    return result;
  }

  private async runToEnd(running: Running): Promise<void> {
    const { job } = running;
    try {
      while (running.isDueAgain) {
        running.isDueAgain = false;
        await running.work(job);
      }
      this.running.delete(job.status.kind);
    } catch (error) {
      Object.assign(job.status, { state: 'failed', detail: messageOf(error) });
    }
    if (job.status.kind === 'import') this.importsEnded++;
    this.changed();
  }

  pause(kind: JobKind): void {
    this.running.get(kind)?.job.pause();
    this.changed();
  }

  /** Carries on after a pause, or tries again after a failure. */
  resume(kind: JobKind): void {
    const running = this.running.get(kind);
    if (running?.job.status.state === 'failed') return this.start(kind, running.work);
    running?.job.resume();
    this.changed();
  }

  /** Resolves when no job of these kinds is left, and rejects with the message of one that failed. */
  async finished(...kinds: JobKind[]): Promise<void> {
    for (const kind of kinds) {
      const running = this.running.get(kind);
      await running?.finished;
      if (running?.job.status.state === 'failed') throw new Error(running.job.status.detail);
    }
  }

  /** Ends jobs at their next checkpoint. What they have committed stays. */
  async stop(...kinds: JobKind[]): Promise<void> {
    await Promise.all(kinds.map((kind) => this.stopOne(kind)));
  }

  private async stopOne(kind: JobKind): Promise<void> {
    const running = this.running.get(kind);
    if (!running) return;
    running.job.stop();
    await running.finished;
    if (this.running.get(kind) === running) this.running.delete(kind);
    this.changed();
  }

  close(): void {
    this.isClosed = true;
    void this.stop(...this.running.keys());
  }
}
