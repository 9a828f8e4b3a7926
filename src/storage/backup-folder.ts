import { openDB } from 'idb';

// The folder for automatic backups serves every project, so it has a database of its own.

const NAME = 'baleen-preferences';
const STORE = 'preferences';
const KEY = 'backup folder';

const open = () => openDB(NAME, 1, { upgrade: (database) => void database.createObjectStore(STORE) });

export async function storedBackupFolder(): Promise<FileSystemDirectoryHandle | undefined> {
  if (!(await indexedDB.databases()).some(({ name }) => name === NAME)) return;
  const database = await open();
  return database.get(STORE, KEY).finally(() => database.close()) as Promise<FileSystemDirectoryHandle | undefined>;
}

export async function storeBackupFolder(folder?: FileSystemDirectoryHandle): Promise<void> {
  const database = await open();
  await database.put(STORE, folder, KEY).finally(() => database.close());
}
