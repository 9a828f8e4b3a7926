import type { Facts } from '../matching/decisions.ts';
import type { Database } from '../storage/database.ts';
import type { ImageStore } from '../storage/image-store.ts';
import type { Applied, Attachment, Settings, Stamp } from '../storage/schema.ts';
import type { ImportQueue } from './import/queue.ts';
import { Jobs } from './core/jobs.ts';
import type { Machine } from './core/machine.ts';
import { Team } from './core/team.ts';

export interface Parts {
  decisions: Database<'decisions'>;
  database: Database<'images'>;
  images: ImageStore;
  machine: Machine;
  changed: () => void;
  /** Nothing that is decided or set is stored. */
  rehearsal?: boolean;
}

/** What both kinds of open project have: stored parts, and what is running. The commands are functions of it. */
export abstract class Project<Own extends Settings = Settings> {
  readonly decisions: Parts['decisions'];
  readonly database: Parts['database'];
  readonly images: ImageStore;
  readonly machine: Machine;
  readonly changed: () => void;
  readonly rehearsal: boolean;
  readonly jobs: Jobs;
  readonly team = new Team();
  readonly importQueue: ImportQueue = { gathering: [], waiting: [], alreadyThere: 0 };

  constructor(
    public settings: Own,
    parts: Parts,
  ) {
    ({
      decisions: this.decisions,
      database: this.database,
      images: this.images,
      machine: this.machine,
      changed: this.changed,
    } = parts);
    this.rehearsal = !!parts.rehearsal;
    this.jobs = new Jobs(this.changed);
  }

  abstract readonly journal: { stamps: Pick<Stamp, 'time' | 'at'>[]; returnTo(time: number): Promise<void> };

  abstract load(): Promise<void>;

  /** Starts whatever work the images need, once no import is under way. */
  abstract carryOn(): void | Promise<void>;

  /** How many images the decisions speak of that the project does not have. */
  abstract countAwaited(): number;

  /** Called after each pack of an import. */
  imagesAdded?(): void;

  /** A project that has this stores only a preview of a large photo, and is told how to read the original. */
  linkOriginal?(key: bigint, read: () => Promise<Uint8Array<ArrayBuffer>>): void;

  /** Applies a table, features or a tree. It throws why, if it cannot use them at all. */
  abstract attach(attachment: Attachment): Promise<Applied>;

  /** What the person has decided, by subjects that are the same on every machine. */
  abstract answers(): Promise<[subject: string, answer: string][]>;
  abstract concerns(subject: string): boolean;
  /** A project that has this keeps what a photo's own file says of it. */
  readFacts?(bytes: Uint8Array<ArrayBuffer>): Promise<Facts>;

  async configure(change: Partial<Own>): Promise<void> {
    const settings = { ...this.settings, ...change };
    if (!this.rehearsal)
      await this.decisions.write(['settings'], (writing) => [writing.objectStore('settings').put(settings, 'project')]);
    this.settings = settings;
    this.changed();
  }

  close(): void {
    this.jobs.close();
    this.decisions.close();
    this.database.close();
  }
}
