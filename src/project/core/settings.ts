import pLimit from 'p-limit';
import type { Settings } from '../../storage/schema.ts';
import type { Single } from '../../storage/table.ts';

/** A project's settings. With no store, as in a rehearsal, changes are not saved. */
export class ProjectSettings<Own extends Settings = Settings> {
  private readonly inTurn = pLimit(1);
  private listener?: (before: Own) => Promise<void>;

  constructor(
    private value: Own,
    private readonly store: Single<Settings> | undefined,
    private readonly changed: () => void,
  ) {}

  get current(): Readonly<Own> {
    return this.value;
  }

  /** A change resolves only once the listener has followed it. */
  onChange(listener: (before: Own) => Promise<void>): void {
    this.listener = listener;
  }

  /** They take effect once they are on disk. */
  async change(part: Partial<Own>): Promise<void> {
    // In turn, or the second of two changes would be stored without the first.
    const before = await this.inTurn(async () => {
      const old = this.value;
      await this.store?.put({ ...old, ...part });
      this.value = { ...old, ...part };
      return old;
    });
    await this.listener?.(before);
    this.changed();
  }

  /** Resolves once the changes that have been asked for are in effect. */
  settled(): Promise<void> {
    return this.inTurn(() => undefined);
  }

  /** For a change that is the person's work, and so needs a backup as a decision does. */
  revise(part: Partial<Own> = {}): Promise<void> {
    return this.change({ ...part, revised: Date.now() });
  }
}

/** For code that serves both kinds of project, and so may touch only the settings that they share. */
export interface CommonSettings {
  readonly current: Readonly<Settings>;
  settled(): Promise<void>;
  change(part: Partial<Pick<Settings, 'name' | 'seed' | 'person' | 'stretches'>>): Promise<void>;
  revise(part?: Partial<Pick<Settings, 'name' | 'seed' | 'person' | 'publication'>>): Promise<void>;
}
