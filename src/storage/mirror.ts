import { parse, stringify } from 'devalue';
import type { IDBPDatabase } from 'idb';
import pLimit from 'p-limit';
import type { Records } from '../formats/backup.ts';

// Chromium deletes a database that it finds corrupt, so each decision is also appended to a file: a record a line,
// in `mirrors/<project>.<format version>`. Plain HTTP and some private windows have no such files, and do without.

const MIRRORED = ['settings', 'proposals', 'log'];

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
  return { version: latest!.version, batches };
}

/** Returns a function that appends whatever the file lacks of some stores. It only ever grows, and never fails a decision. */
export function mirrorOf(project: string): (database: IDBPDatabase, stores?: string[]) => Promise<void> {
  const inTurn = pLimit(1);
  let held: Map<string, string> | undefined;
  let latest: IDBValidKey | undefined;

  async function append(database: IDBPDatabase, stores: string[]): Promise<void> {
    const file = await (await folder()).getFileHandle(`${project}.${database.version}`, { create: true });
    if (!held) [held, latest, stores] = [await linesOf(file), undefined, MIRRORED];
    let added = '';
    for (const name of MIRRORED.filter((store) => stores.includes(store))) {
      const { store } = database.transaction(name);
      const range = name === 'log' && latest ? IDBKeyRange.lowerBound(latest, true) : undefined;
      const [keys, values] = await Promise.all([store.getAllKeys(range), store.getAll(range) as Promise<unknown[]>]);
      for (const [i, key] of keys.entries()) {
        const tag = name + JSON.stringify(key);
        if (name === 'log') latest = key;
        if (name === 'log' && held.has(tag)) continue;
        const text = stringify([key, values[i]]);
        if (held.get(tag) !== text) added += `\n${tag}\t${text}\t`;
        held.set(tag, name === 'log' ? '' : text);
      }
    }
    const handle = await (
      file as unknown as { createSyncAccessHandle(): Promise<SyncHandle> }
    ).createSyncAccessHandle();
    try {
      handle.write(new TextEncoder().encode(added), { at: handle.getSize() });
      handle.flush();
    } finally {
      handle.close();
    }
  }

  return async (database, stores = MIRRORED) => {
    // After a failure, the next call reads the file again to see what it lacks.
    if (stores.some((store) => MIRRORED.includes(store)))
      await inTurn(() => append(database, stores).catch(() => (held = undefined)));
  };
}
