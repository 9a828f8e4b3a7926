import { deleteDB, openDB, type IDBPDatabase, type IDBPTransaction, type StoreNames } from 'idb';
import { MIGRATIONS, type Part } from './migrations.ts';
import type { DecisionsSchema, ImagesSchema } from './schema.ts';

interface Schemas {
  images: ImagesSchema;
  decisions: DecisionsSchema;
}

export type Writing<P extends Part> = IDBPTransaction<Schemas[P], StoreNames<Schemas[P]>[], 'readwrite'>;

const nameOf = (project: string, part: Part) => `baleen/${project}/${part}`;

export async function storedProjects(): Promise<string[]> {
  return (await indexedDB.databases()).flatMap(({ name }) => name?.match(/^baleen\/(.+)\/decisions$/)?.[1] ?? []);
}

export async function deleteDatabases(project: string): Promise<void> {
  // Decisions go last: they are what lists a project, so an interrupted deletion leaves nothing hidden.
  for (const part of ['images', 'decisions'] as const) await deleteDB(nameOf(project, part));
}

function explain(error: unknown): unknown {
  const messages: Record<string, string> = {
    VersionError: 'A newer Baleen saved this project. Update Baleen to open it; nothing was changed.',
    QuotaExceededError:
      'The browser’s storage is full. Free some disk space or delete a project, then try again. Earlier work is safe.',
    InvalidStateError: 'The browser closed this project’s storage. Reload the page; earlier work is safe.',
    UnknownError: 'The browser could not store this. If this is a private window, use a normal one.',
  };
  const message = error instanceof Error ? messages[error.name] : undefined;
  return message ? new Error(message, { cause: error }) : error;
}

/** One of a project's two databases. Anyone may read; only the holder of the latest claim can write. */
export class Database<P extends Part> {
  private token?: string;

  private constructor(
    readonly read: IDBPDatabase<Schemas[P]>,
    private readonly part: P,
  ) {}

  static async open<P extends Part>(project: string, part: P, migrations = MIGRATIONS): Promise<Database<P>> {
    try {
      const database: IDBPDatabase = await openDB(nameOf(project, part), migrations.length, {
        upgrade(database, from, _to, transaction) {
          // A failed step aborts the upgrade, and opening then rejects.
          transaction.done.catch(() => undefined);
          void (async () => {
            for (const migration of migrations.slice(from)) await migration[part](database, transaction);
          })().catch(() => transaction.abort());
        },
        // Another tab is upgrading or deleting the project.
        blocking: () => database.close(),
      });
      return new Database(database as unknown as IDBPDatabase<Schemas[P]>, part);
    } catch (error) {
      throw explain(error);
    }
  }

  private get untyped(): IDBPDatabase {
    return this.read as unknown as IDBPDatabase;
  }

  async claim(token: string): Promise<void> {
    await this.untyped.put('writer', token, 'token');
    this.token = token;
  }

  /** One transaction, which stores nothing unless this is still the writer. Decisions are flushed to disk. */
  async write(stores: StoreNames<Schemas[P]>[], work: (writing: Writing<P>) => Promise<unknown>[]): Promise<void> {
    try {
      const durability = this.part === 'decisions' ? 'strict' : 'default';
      const transaction = this.untyped.transaction(['writer', ...(stores as string[])], 'readwrite', { durability });
      const guarded = async () => {
        if (!this.token || (await transaction.objectStore('writer').get('token')) !== this.token) {
          throw new Error('This project is now open in another tab, so that was not saved. Reload to use it here.');
        }
        // A failed request aborts the transaction, whose error names the real cause.
        await Promise.allSettled(work(transaction as unknown as Writing<P>));
      };
      await Promise.all([guarded(), transaction.done]);
    } catch (error) {
      throw explain(error);
    }
  }

  close(): void {
    this.read.close();
  }
}
