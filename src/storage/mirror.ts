import { parse, stringify } from 'devalue';
import type { IDBPDatabase } from 'idb';
import pLimit from 'p-limit';
import type { Records } from '../formats/backup.ts';

// Chromium deletes a database that it finds corrupt, so each decision is also appended to a file: a record a line,
// in `mirrors/<project>.<format version>`. Plain HTTP and some private windows have no such files, and do without.

const MIRRORED = ['settings', 'proposals', 'tally', 'log'];

interface SyncHandle {
  getSize(): number;
  write(bytes: Uint8Array, options: { at: number }): number;
  flush(): void;
  close(): void;
}

async function folder(): Promise<FileSystemDirectoryHandle> {
  return (await navigator.storage.getDirectory()).getDirectoryHandle('mirrors', { create: true });
}

/** Oldest format first. */
async function listed(): Promise<{ project: string; version: number; name: string }[]> {
  const names = await folder().then(
    (mirrors) => Array.fromAsync(mirrors.keys()),
    () => [],
  );
  return names
    .map((name) => ({ name, project: name.split('.')[0], version: Number(name.split('.')[1]) }))
    .sort((a, b) => a.version - b.version);
}

export const mirroredProjects = async (): Promise<string[]> => (await listed()).map(({ project }) => project);

export async function deleteMirror(project: string): Promise<void> {
  for (const file of await listed()) if (file.project === project) await (await folder()).removeEntry(file.name);
}

/** The latest whole line for each record. One that a crash cut short has no closing tab. */
async function linesOf(file: FileSystemFileHandle): Promise<Map<string, string>> {
  const lines = (await (await file.getFile()).text()).split('\n').map((line) => line.split('\t'));
  return new Map(lines.flatMap(([tag, text, end]) => (end === '' ? [[tag, text]] : [])));
}

export async function readMirror(project: string): Promise<{ version: number; batches: Records[] }> {
  const latest = (await listed()).findLast((file) => file.project === project);
  const lines = latest ? await linesOf(await (await folder()).getFileHandle(latest.name)) : [];
  const batches = MIRRORED.map((store): Records => ({
    part: 'decisions',
    store,
    records: [...lines]
      .filter(([tag]) => tag.startsWith(store))
      .map(([, text]) => parse(text) as [IDBValidKey, unknown]),
  }));
  if (batches[0].records.length === 0)
    throw new Error('There is no copy of this project’s decisions. Restore a backup.');
  return { version: latest!.version, batches: batches.filter(({ records }) => records.length > 0) };
}

/** One open project's mirror. It only ever grows, and never fails a decision. */
export class Mirror {
  private readonly inTurn = pLimit(1);
  private held?: Map<string, string>;
  private latest?: IDBValidKey;
  /** Kept open: a new one's first write makes Chromium measure every stored file, which stalls the next page. */
  private handle?: SyncHandle;
  private closed = false;

  constructor(private readonly project: string) {}

  /** Appends whatever the file lacks of these stores. */
  async catchUp(database: IDBPDatabase, stores = MIRRORED): Promise<void> {
    if (stores.some((store) => MIRRORED.includes(store)))
      await this.inTurn(() => this.append(database, stores).catch(() => this.release()));
  }

  /** Of the tally only the backup's date is kept, since the rest follows from the log. */
  private rangeIn(store: string): IDBKeyRange | undefined {
    if (store === 'tally') return IDBKeyRange.only('backup');
    return store === 'log' && this.latest ? IDBKeyRange.lowerBound(this.latest, true) : undefined;
  }

  /** The key up to which the file has the whole log, so that opening need not read those entries a second time. */
  private async lastHeldIn(reading: Promise<IDBValidKey[]>): Promise<IDBValidKey | undefined> {
    const keys = await reading;
    const missing = keys.findIndex((key) => !this.held?.has(`log${JSON.stringify(key)}`));
    return keys[(missing < 0 ? keys.length : missing) - 1];
  }

  private async append(database: IDBPDatabase, stores: string[]): Promise<void> {
    if (!this.held) {
      const file = await (await folder()).getFileHandle(`${this.project}.${database.version}`, { create: true });
      const held = await linesOf(file);
      this.handle = await (
        file as unknown as { createSyncAccessHandle(): Promise<SyncHandle> }
      ).createSyncAccessHandle();
      if (this.closed) return this.release();
      this.held = held;
      this.latest = undefined;
      stores = MIRRORED;
    }
    const { held } = this;
    let added = '';
    for (const name of MIRRORED.filter((store) => stores.includes(store))) {
      const { store } = database.transaction(name);
      if (name === 'log' && !this.latest) this.latest = await this.lastHeldIn(store.getAllKeys());
      const range = this.rangeIn(name);
      const [keys, values] = await Promise.all([store.getAllKeys(range), store.getAll(range) as Promise<unknown[]>]);
      for (const [i, key] of keys.entries()) {
        const tag = name + JSON.stringify(key);
        if (name === 'log') this.latest = key;
        if (name === 'log' && held.has(tag)) continue;
        const text = stringify([key, values[i]]);
        if (held.get(tag) !== text) added += `\n${tag}\t${text}\t`;
        held.set(tag, name === 'log' ? '' : text);
      }
    }
    if (!added) return;
    this.handle?.write(new TextEncoder().encode(added), { at: this.handle.getSize() });
    this.handle?.flush();
  }

  /** The next append reads the file again to see what it lacks. */
  private release(): void {
    this.handle?.close();
    this.handle = this.held = undefined;
  }

  close(): void {
    this.closed = true;
    this.release();
  }
}
