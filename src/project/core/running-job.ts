import { sum } from 'd3-array';

export type JobKind =
  | 'import'
  | 'embed'
  | 'cluster'
  | 'map'
  | 'compare'
  | 'train'
  | 'network'
  | 'doubt'
  | 'teach'
  | 'predict'
  | 'export'
  | 'find'
  | 'crop'
  | 'measure'
  | 'match'
  | 'improve'
  | 'index';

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

/** The screens need not follow a job's progress as closely as anything else that changes. */
export type Change = 'changed' | 'progressed';

const RATE_WINDOW_MS = 20_000;
/** Every report reads all the samples, and some jobs report thousands of times a second. */
const SAMPLE_GAP_MS = 100;
const SHORTEST_RATE_SECONDS = 0.5;

/** What long work is handed, to report its progress and to hear of a pause or a stop. */
export class Job {
  readonly status: JobStatus;
  private readonly stopper = new AbortController();
  /** Whoever is waiting out a pause. */
  private readonly sleepers: (() => void)[] = [];
  private samples: { at: number; done: number }[] = [];

  constructor(
    kind: JobKind,
    private readonly changed: (change?: Change) => void,
  ) {
    this.status = { kind, state: 'running', done: 0, total: 0, detail: '' };
  }

  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  /** Begins a new stage, whose progress starts from nothing. */
  describe(detail: string): void {
    Object.assign(this.status, { detail, done: 0, total: 0, rate: undefined });
    this.samples = [];
    this.changed();
  }

  report(done: number, total: number): void {
    const at = performance.now();
    this.samples = this.samples.filter((sample) => at - sample.at < RATE_WINDOW_MS && sample.done <= done);
    const [oldest = { at, done }] = this.samples;
    const seconds = (at - oldest.at) / 1000;
    if (seconds > SHORTEST_RATE_SECONDS) this.status.rate = (done - oldest.done) / seconds;
    const isCrowded = this.samples.length > 1 && at - this.samples.at(-1).at < SAMPLE_GAP_MS;
    if (!isCrowded) this.samples.push({ at, done });
    Object.assign(this.status, { done, total });
    this.changed('progressed');
  }

  /** For algorithms that know only the share that they have done. It throws once the job has been stopped. */
  readonly reportShare = (share: number): void => {
    this.signal.throwIfAborted();
    this.report(Math.round(100 * share), 100);
  };

  /** Waits while the job is paused, and throws once it has been stopped. */
  async checkpoint(): Promise<void> {
    if (this.status.state === 'paused' && !this.signal.aborted) {
      await new Promise<void>((wake) => this.sleepers.push(wake));
      this.samples = [];
    }
    this.signal.throwIfAborted();
  }

  /** Works through items, several at a time, with progress and a checkpoint before each. */
  async each<Item>(
    items: Item[],
    atOnce: number,
    work: (item: Item) => Promise<void>,
    sizeOf: (item: Item) => number = () => 1,
  ): Promise<void> {
    const total = sum(items, sizeOf);
    let next = 0;
    let done = 0;
    const lane = async () => {
      try {
        while (next < items.length) {
          const item = items[next++];
          await this.checkpoint();
          await work(item);
          done += sizeOf(item);
          this.report(done, total);
        }
      } finally {
        // After a failure the other lanes finish their item and take no more.
        next = items.length;
      }
    };
    const lanes = Array.from({ length: atOnce }, lane);
    await Promise.allSettled(lanes);
    await Promise.all(lanes);
  }

  pause(): void {
    if (this.status.state === 'running') this.status.state = 'paused';
  }

  resume(): void {
    this.status.state = 'running';
    this.wake();
  }

  stop(): void {
    this.stopper.abort(new Error('The work was stopped.'));
    this.wake();
  }

  private wake(): void {
    for (const wake of this.sleepers.splice(0)) wake();
  }
}
