import { openDB, type IDBPDatabase, type IDBPTransaction, type StoreKey, type StoreNames, type StoreValue } from 'idb';
import { MIGRATIONS, type Migration, type Part } from './migrations.ts';
import type { Mirror } from './mirror.ts';
import { databaseName, NEWER_FORMAT } from './projects.ts';
import type { DecisionsSchema, ImagesSchema } from './schema.ts';
import { registered } from './stored-blobs.ts';

export interface Schemas {
  images: ImagesSchema;
  decisions: DecisionsSchema;
}

export type Writing<P extends Part> = IDBPTransaction<Schemas[P], StoreNames<Schemas[P]>[], 'readwrite'>;

/** The schema with its Blobs hidden, since only `getMany` hands those out safely. */
type Plain<Schema> = {
  [Store in keyof Schema]: Schema[Store] extends { key: infer Key; value: Blob }
    ? { key: Key; value: unknown }
    : Schema[Store];
};

function explain(error: unknown): never {
  const messages: Record<string, string> = {
    VersionError: NEWER_FORMAT,
    QuotaExceededError:
      'The browser’s storage is full. Free some disk space or delete a project, then try again. Earlier work is safe.',
    InvalidStateError: 'The browser closed this project’s storage. Reload the page; earlier work is safe.',
    UnknownError: 'The browser could not store this. If this is a private window, use a normal one.',
  };
  const message = error instanceof Error ? messages[error.name] : undefined;
  throw message ? new Error(message, { cause: error }) : error;
}

function connect(
  project: string,
  part: Part,
  migrations: readonly Migration[],
  onYield: () => void,
): Promise<IDBPDatabase> {
  return openDB(databaseName(project, part), migrations.length, {
    upgrade(database, from, _to, transaction) {
      // A failed step aborts the upgrade, and opening then rejects.
      transaction.done.catch(() => undefined);
      void (async () => {
        for (const migration of migrations.slice(from)) await migration[part](database, transaction);
      })().catch(() => transaction.abort());
    },
    // Another tab is upgrading or deleting the project.
    blocking: onYield,
  });
}

/** One of a project's two databases. Anyone may read; only the holder of the latest claim can write. */
export class Database<P extends Part> {
  untyped!: IDBPDatabase;
  mirror?: Mirror;
  private token?: string;
  private closed = false;

  private constructor(
    private readonly project: string,
    private readonly part: P,
    private readonly migrations: readonly Migration[],
  ) {}

  static async open<P extends Part>(project: string, part: P, migrations = MIGRATIONS): Promise<Database<P>> {
    const database = new Database(project, part, migrations);
    await database.connect().catch(explain);
    return database;
  }

  /** Opens it for as long as `work` takes. */
  static async using<P extends Part, Result>(
    project: string,
    part: P,
    work: (database: Database<P>) => Promise<Result>,
  ): Promise<Result> {
    const database = await Database.open(project, part);
    return work(database).finally(() => database.close());
  }

  private async connect(): Promise<void> {
    this.untyped = await connect(this.project, this.part, this.migrations, () => this.close());
    // Safari cuts the connection of a tab in the background.
    this.untyped.addEventListener('close', () => void this.connect().catch(() => undefined));
  }

  get read(): IDBPDatabase<Plain<Schemas[P]>> {
    return this.untyped as unknown as IDBPDatabase<Plain<Schemas[P]>>;
  }

  /** The stores that hold the project, which leaves out the writer's token. */
  get stores(): string[] {
    return [...this.untyped.objectStoreNames].filter((store) => store !== 'writer');
  }

  /** A store's records, one at a time. Waiting for anything else between two of them ends the transaction. */
  async *records(store: string): AsyncGenerator<[key: IDBValidKey, value: unknown]> {
    for await (const { key, value } of this.untyped.transaction(store).store) yield [key, value];
  }

  /** In one transaction. Blobs among the values are ready to be sliced. */
  async getMany<Store extends StoreNames<Schemas[P]>>(
    name: Store,
    keys: StoreKey<Schemas[P], Store>[],
  ): Promise<(StoreValue<Schemas[P], Store> | undefined)[]> {
    const { store } = (this.untyped as unknown as IDBPDatabase<Schemas[P]>).transaction(name);
    return registered(await Promise.all(keys.map((key) => store.get(key))));
  }

  async claim(token: string): Promise<void> {
    await this.untyped.put('writer', token, 'token').catch(explain);
    this.token = token;
  }

  /** One transaction, which stores nothing unless this is still the writer. Decisions are flushed to disk. */
  async write(stores: StoreNames<Schemas[P]>[], work: (writing: Writing<P>) => Promise<unknown>[]): Promise<void> {
    const attempt = async () => {
      const durability = this.part === 'decisions' ? 'strict' : 'default';
      const transaction = this.untyped.transaction(['writer', ...(stores as string[])], 'readwrite', { durability });
      const guarded = async () => {
        const writer: unknown = await transaction.objectStore('writer').get('token');
        if (!writer) throw new Error('The browser has lost this project’s storage. Recover it from the first screen.');
        if (writer !== this.token)
          throw new Error('This project is now open in another tab, so that was not saved. Reload to use it here.');
        // A failed request aborts the transaction, whose error names the real cause.
        await Promise.allSettled(work(transaction as unknown as Writing<P>));
      };
      await Promise.all([guarded(), transaction.done]);
    };
    await attempt()
      .catch((error: Error) => {
        // The connection was cut before the transaction began, so the write is kept for a new one.
        if (error.name !== 'InvalidStateError' || this.closed) throw error;
        return this.connect().then(attempt);
      })
      .catch(explain);
    void this.mirror?.catchUp(this.untyped, stores);
  }

  /** For records of any format version. */
  putAll(store: string, records: [IDBValidKey, unknown][]): Promise<void> {
    const name = store as StoreNames<Schemas[P]>;
    return this.write([name], (writing) =>
      records.map(([key, value]) => writing.objectStore(name).put(value as never, key as never)),
    );
  }

  close(): void {
    this.closed = true;
    this.mirror?.close();
    this.untyped.close();
  }
}
