import type { Manifest } from '../../formats/backup.ts';
import { backUp, storeBackupFolder, storedBackupFolder } from '../../workers/client.ts';
import { download } from '../import/files.ts';
import { messages } from '../core/messages.svelte.ts';
import { today } from '../core/wording.ts';
import { keepBackup } from './backup-files.ts';

/** Only Chromium has these so far, so TypeScript does not know them. */
interface Folder extends FileSystemDirectoryHandle {
  queryPermission(access: typeof WRITING): Promise<PermissionState>;
  requestPermission(access: typeof WRITING): Promise<PermissionState>;
}
type Picker = { showDirectoryPicker?: (options: typeof WRITING & { id: string }) => Promise<Folder> };

const WRITING = { mode: 'readwrite' } as const;
const DECLINED = 'baleen/backup-folder-declined';

export const canChooseFolder = !!(window as Picker).showDirectoryPicker;

/** The folder that backups go to by themselves, which all projects share. */
class Backups {
  folder = $state.raw<Folder>();
  isLoaded = $state(false);
  /** The browser withdraws its permission when it restarts, unless the person allowed it for every visit. */
  isAllowed = $state(false);
  hasDeclined = $state(!!localStorage.getItem(DECLINED));
  /** Why the latest automatic backup failed. */
  problem = $state<string>();
  /** Changes with every backup of any kind. */
  saves = $state(0);

  async load(): Promise<void> {
    this.folder ??= canChooseFolder ? ((await storedBackupFolder().catch(() => undefined)) as Folder) : undefined;
    this.isAllowed = (await this.folder?.queryPermission(WRITING)) === 'granted';
    this.isLoaded = true;
  }

  async chooseFolder(): Promise<void> {
    try {
      this.folder = await (window as Picker).showDirectoryPicker!({ ...WRITING, id: 'baleen-backups' });
      this.isAllowed = true;
      this.problem = undefined;
      await storeBackupFolder(this.folder);
    } catch (error) {
      // Closing the picker is no failure.
      if ((error as Error).name !== 'AbortError') messages.problem(error);
    }
  }

  async allow(): Promise<void> {
    this.isAllowed = (await this.folder?.requestPermission(WRITING)) === 'granted';
  }

  decline(): void {
    localStorage.setItem(DECLINED, 'yes');
    this.hasDeclined = true;
  }

  async saveToFolder(project: { id: string; name: string }): Promise<void> {
    try {
      const deliver = (file: Blob) => keepBackup(this.folder!, project, file);
      await backUp(project.id, 'decisions', { deliver, onProgress: () => undefined });
      this.problem = undefined;
      this.saves++;
    } catch (error) {
      this.problem = (error as Error).message;
      await this.load();
    }
  }
}

export const backups = new Backups();

export async function downloadBackup(
  id: string,
  name: string,
  holds: Manifest['holds'],
  onProgress: (share: number) => void = () => undefined,
): Promise<void> {
  const ending = holds === 'lesson' ? 'baleen-lesson' : 'baleen-backup';
  const fileName = `${name} ${holds === 'decisions' ? 'decisions ' : ''}${today()}.${ending}`;
  await backUp(id, holds, { onProgress, deliver: (file) => download(file, fileName) });
  backups.saves++;
}
