import { nanoid } from 'nanoid';
import pLimit from 'p-limit';
import { convertImages, type Decision, type Entry, type Reversal } from '../sorting/decisions.ts';
import { History, type Stamped } from '../sorting/history.ts';
import { SortState } from '../sorting/state.ts';
import type { Database } from '../storage/database.ts';
import type { ImageStore } from '../storage/image-store.ts';

/** The decision log and the state that follows from it. The state changes only after the entry is on disk. */
export class Journal {
  state = new SortState(0);
  history = new History();
  /** The latest Lamport time, so it also tells whether anything was decided since. */
  time = 0;
  private namesMissingImages = false;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly database: Database<'decisions'>,
    private readonly images: ImageStore,
    private readonly device: string,
    private readonly changed: () => void,
  ) {}

  load(): Promise<void> {
    return this.inTurn(async () => {
      this.history = new History();
      this.namesMissingImages = false;
      for (const stored of await this.database.read.getAll('log')) {
        this.time = stored.time;
        const entry = convertImages(stored, (keys) => {
          const images = this.images.positionsOf(keys);
          this.namesMissingImages ||= images.length < keys.length;
          return images;
        });
        this.history.add(entry);
      }
      this.refold();
    });
  }

  /** If the browser lost images but not the log, importing them again brings their labels back. */
  async imagesAdded(finished: boolean): Promise<void> {
    this.state.extend(this.images.count);
    if (finished && this.namesMissingImages) await this.load();
  }

  /** `make` runs in turn with every other decision, so it sees their results. */
  decide(make: (state: SortState) => Decision | Promise<Decision>): Promise<void> {
    return this.inTurn(async () => {
      const decision = await make(this.state);
      await this.append(decision);
      this.state.apply(decision);
      this.tally();
    });
  }

  /** Undoes or redoes the latest decision that can be, and returns it. */
  reverse(verb: Reversal['verb']): Promise<Stamped | undefined> {
    return this.inTurn(async () => {
      const target = this.history.next(verb);
      if (!target) return;
      await this.append({ verb, target: target.id });
      this.refold();
      this.tally();
      return target;
    });
  }

  private async append(body: Decision | Reversal): Promise<void> {
    const entry: Entry = { id: nanoid(), device: this.device, time: this.time + 1, at: Date.now(), ...body };
    const stored = convertImages(entry, (images) => this.images.keysOf(images));
    await this.database.write(['log'], (writing) => [
      writing.objectStore('log').add(stored, [entry.time, entry.device]),
    ]);
    this.time = entry.time;
    this.history.add(entry);
  }

  private refold(): void {
    this.state = new SortState(this.images.count, this.history.standing());
  }

  private tally(): void {
    this.changed();
    const tally = { sorted: this.state.sorted, at: Date.now() };
    // Only the home screen reads it, so a decision neither waits for it nor fails with it.
    this.database
      .write(['tally'], (writing) => [writing.objectStore('tally').put(tally, 'project')])
      .catch(() => undefined);
  }
}
