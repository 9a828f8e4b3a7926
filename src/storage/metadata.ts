import type { Database } from './database.ts';

/** Values by column, for some objects. A later write of a column replaces an object's earlier value. */
export interface Records {
  ids: string[];
  columns: Map<string, string[]>;
}

// One string a column is far quicker to store and to read than an array of them.
const joined = (values: string[]) => values.join('\0');

/** How often each database's ids were changed, which outdates the columns that were read from it. */
const renamingsMade = new WeakMap<Database<'images'>, number>();

export function noteRenaming(database: Database<'images'>): void {
  renamingsMade.set(database, (renamingsMade.get(database) ?? 0) + 1);
}

/** The chunks of ids that have to be stored anew, for metadata to follow objects whose ids change. */
export async function renamedRows({ read }: Database<'images'>, newIds: Map<string, string>) {
  const chunks = new Map<number, string>();
  for (const chunk of await read.getAllKeys('rows')) {
    const ids = (await read.get('rows', chunk))!.split('\0');
    if (ids.some((id) => newIds.has(id))) chunks.set(chunk, joined(ids.map((id) => newIds.get(id) ?? id)));
  }
  return chunks;
}

/** The columns of imported tables, stored apart so that reading one does not read the other hundreds. */
export class Metadata {
  /** Changes with every write. */
  version = 0;
  private last?: { stamp: string; values: Promise<Map<string, string>> };
  /** For each chunk that `rows` has read, the row of each id. */
  private rowNumbers = { stamp: '', byChunk: new Map<number, Map<string, number>>() };

  constructor(private readonly database: Database<'images'>) {}

  async add({ ids, columns }: Records): Promise<void> {
    if (ids.length === 0) return;
    const chunk = await this.database.read.count('rows');
    await this.database.write(['rows', 'columns'], (writing) => [
      writing.objectStore('rows').add(joined(ids), chunk),
      ...Array.from(columns, ([name, values]) => writing.objectStore('columns').add(joined(values), [name, chunk])),
    ]);
    this.version++;
  }

  /** Changes with every write, and whenever objects get longer ids. */
  get stamp(): string {
    return `${this.version} ${renamingsMade.get(this.database)}`;
  }

  async names(): Promise<string[]> {
    return [...new Set((await this.database.read.getAllKeys('columns')).map(([name]) => name))];
  }

  /** By object id. */
  column(name: string): Promise<Map<string, string>> {
    const stamp = `${this.stamp} ${name}`;
    if (this.last?.stamp !== stamp) this.last = { stamp, values: this.read(name) };
    return this.last.values;
  }

  /** Every write that there ever was, oldest first, with those of these columns that it had. */
  async *writes(names: string[]): AsyncGenerator<Records> {
    const { read } = this.database;
    for (const chunk of await read.getAllKeys('rows')) {
      const columns = new Map<string, string[]>();
      for (const name of names) {
        const cells = await read.get('columns', [name, chunk]);
        if (cells !== undefined) columns.set(name, cells.split('\0'));
      }
      yield { ids: (await read.get('rows', chunk))!.split('\0'), columns };
    }
  }

  /** The cells of a few objects, by column. It reads only the chunks that hold those objects. */
  async rows(ids: string[], names: string[]): Promise<Map<string, string>[]> {
    const { read } = this.database;
    const rows = ids.map(() => new Map<string, string>());
    for (const chunk of await read.getAllKeys('rows')) {
      const numbers = await this.rowNumbersIn(chunk);
      if (!ids.some((id) => numbers.has(id))) continue;
      for (const name of names) {
        const cells = (await read.get('columns', [name, chunk]))?.split('\0');
        ids.forEach((id, i) => {
          if (cells && numbers.has(id)) rows[i].set(name, cells[numbers.get(id)!]);
        });
      }
    }
    return rows;
  }

  private async rowNumbersIn(chunk: number): Promise<Map<string, number>> {
    if (this.rowNumbers.stamp !== this.stamp) this.rowNumbers = { stamp: this.stamp, byChunk: new Map() };
    const { byChunk } = this.rowNumbers;
    if (!byChunk.has(chunk)) {
      const ids = (await this.database.read.get('rows', chunk))!.split('\0');
      byChunk.set(chunk, new Map(ids.map((id, row) => [id, row])));
    }
    return byChunk.get(chunk)!;
  }

  private async read(name: string): Promise<Map<string, string>> {
    const { read } = this.database;
    const values = new Map<string, string>();
    for (const key of await read.getAllKeys('columns', IDBKeyRange.bound([name, 0], [name, Infinity]))) {
      const [ids, cells] = (await Promise.all([read.get('rows', key[1]), read.get('columns', key)])).map((text) =>
        text!.split('\0'),
      );
      ids.forEach((id, i) => values.set(id, cells[i]));
    }
    return values;
  }
}
