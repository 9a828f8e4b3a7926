import type { Database } from './database.ts';
import type { Attachment, Origin, PendingImport, Skipped } from './schema.ts';

type FileKey = [source: string, path: string];

const keyOf = ({ source, path }: Origin): FileKey => [source, path];
export const originOf = ({ source, files }: Attachment): Origin => ({ source, path: files[0].path });
const noteId = ({ source, path }: Origin) => `reading ${source}\n${path}`;

/** What outlives a reload of an import: how far it got, the files that it keeps, and what it skipped. */
export class ImportStore {
  constructor(private readonly database: Database<'images'>) {}

  async pending(): Promise<PendingImport[]> {
    return (await this.database.read.getAll('imports')).filter(({ suspect }) => suspect === undefined);
  }

  /** An import that comes with its `archive` can resume without being dropped again. */
  begin(imports: { progress: PendingImport; archive?: Blob }[], replaced: PendingImport[]): Promise<void> {
    return this.database.write(['imports', 'archives'], (writing) => {
      const pending = writing.objectStore('imports');
      const archives = writing.objectStore('archives');
      return [
        ...replaced.flatMap(({ id }) => [pending.delete(id), archives.delete(id)]),
        ...imports.map(({ progress }) => pending.put(progress, progress.id)),
        ...imports.flatMap(({ progress, archive }) => (archive ? archives.put(archive, progress.id) : [])),
      ];
    });
  }

  async archiveOf(id: string): Promise<Blob | undefined> {
    return (await this.database.getMany('archives', [id]))[0];
  }

  end(id: string): Promise<void> {
    return this.database.write(['imports', 'archives'], (writing) => [
      writing.objectStore('imports').delete(id),
      writing.objectStore('archives').delete(id),
    ]);
  }

  skipped(): Promise<Skipped[]> {
    return this.database.read.getAll('skipped');
  }

  forgetSkipped(files: Origin[]): Promise<void> {
    return this.database.write(['skipped'], (writing) =>
      files.map((file) => writing.objectStore('skipped').delete(keyOf(file))),
    );
  }

  attachments(): Promise<Attachment[]> {
    return this.database.read.getAll('attachments');
  }

  /** Dropping a file again is asking for it to be read, so it is no longer suspect. */
  keepAttachments(attachments: Attachment[]): Promise<void> {
    return this.database.write(['attachments', 'imports'], (writing) =>
      attachments.flatMap((attachment) => [
        writing.objectStore('attachments').put(attachment, keyOf(originOf(attachment))),
        writing.objectStore('imports').delete(noteId(originOf(attachment))),
      ]),
    );
  }

  forgetAttachment(file: Origin): Promise<void> {
    return this.database.write(['attachments'], (writing) => [writing.objectStore('attachments').delete(keyOf(file))]);
  }

  /** Stores what applying a file came to: why some of it was skipped, and the attachment if it waits for more images. */
  settleAttachment(file: Origin, reason?: string, waiting?: Attachment): Promise<void> {
    const key = keyOf(file);
    return this.database.write(['skipped', 'attachments'], (writing) => {
      const skipped = writing.objectStore('skipped');
      const attachments = writing.objectStore('attachments');
      return [
        reason ? skipped.put({ ...file, reason }, key) : skipped.delete(key),
        waiting ? attachments.put(waiting, key) : attachments.delete(key),
      ];
    });
  }

  /**
   * A tab that runs out of memory is killed without a word. So a note is stored while a file that could do that is read.
   * A note that is still there when the project opens makes the file a suspect.
   */
  async guarded<Result>(file: Origin, read: () => Promise<Result>): Promise<Result> {
    const note = { id: noteId(file), source: file.source, suspect: file.path, done: 0, total: 0, prefix: '' };
    await this.database.putAll('imports', [[note.id, note]]);
    return read().finally(() => this.clearSuspicion(file));
  }

  async suspects(): Promise<Origin[]> {
    const all = await this.database.read.getAll('imports');
    return all.flatMap(({ source, suspect }) => (suspect === undefined ? [] : { source, path: suspect }));
  }

  clearSuspicion(file: Origin): Promise<void> {
    return this.database.write(['imports'], (writing) => [writing.objectStore('imports').delete(noteId(file))]);
  }
}
