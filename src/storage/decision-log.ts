import type { Database } from './database.ts';
import type { Entry, StoredDecision, Tally } from './schema.ts';

type StoredEntry = Entry<StoredDecision>;

/** The append-only log on disk. */
export class DecisionLog {
  constructor(private readonly database: Database<'decisions'>) {}

  /** Oldest first, up to and including that time. */
  read(until = Infinity): Promise<StoredEntry[]> {
    return this.database.read.getAll('log', IDBKeyRange.upperBound([until, []]));
  }

  /** All of them or none. They are on disk when this resolves. */
  append(entries: StoredEntry[]): Promise<void> {
    return this.database.write(['log'], (writing) =>
      entries.map((entry) => writing.objectStore('log').add(entry, [entry.time, entry.device])),
    );
  }

  /** Only for finishing a migration, before the log is first folded or mirrored. */
  rewrite(entries: StoredEntry[]): Promise<void> {
    return this.database.putAll(
      'log',
      entries.map((entry) => [[entry.time, entry.device], entry]),
    );
  }

  saveTally(tally: Tally): Promise<void> {
    return this.database.putAll('tally', [['project', tally]]);
  }
}
