import { writeBackup, type Manifest } from '../../formats/backup.ts';
import { MIGRATIONS } from '../../storage/migrations.ts';
import { noteBackup, readRecords, type Progress } from '../../storage/records.ts';

export interface BackupOptions {
  onProgress?: Progress;
  /** Puts the file somewhere safe. The project counts as backed up only if this succeeds. */
  deliver?: (file: Blob) => void | Promise<void>;
}

/** The project as one file. It need not be open, and may be worked on meanwhile. */
export async function backUp(id: string, holds: Manifest['holds'], options: BackupOptions = {}): Promise<Blob> {
  // Taken first, so that a decision made meanwhile counts as not backed up.
  const at = Date.now();
  const manifest = { id, holds, at, version: MIGRATIONS.length };
  const file = await writeBackup(manifest, readRecords(id, holds, options.onProgress));
  await options.deliver?.(file);
  // A full disk must not cost the person their backup.
  if (holds !== 'lesson') await noteBackup(id, { at, holds }).catch(() => undefined);
  return file;
}
