import { group, max } from 'd3-array';
import { haveSameBytes } from '../formats/streams.ts';
import type { Database } from './database.ts';
import type { Attachment, FileReport, Origin, PendingImport, ReportDetails, Skipped } from './schema.ts';

type FileKey = [source: string, path: string];

const keyOf = ({ source, path }: Origin): FileKey => [source, path];
export const originOf = ({ source, files: [{ path }], version }: Attachment): Origin => ({
  source,
  path: version ? `${path} (earlier version ${version})` : path,
});
const nameOf = ({ source, files }: Attachment) => `${source}\n${files[0].path}`;
const noteId = ({ source, path }: Origin) => `reading ${source}\n${path}`;

const SETTLED = ['skipped', 'attachments', 'reports', 'reportDetails'] as const;

export interface Settled {
  /** In short, why some or all of the file was skipped. */
  reason: string;
  /** The attachment, if it waits for more images. */
  waiting?: Attachment;
  report: FileReport;
  details: ReportDetails;
}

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
  async keepAttachments(attachments: Attachment[]): Promise<void> {
    const waiting = (await this.attachments()).filter(({ kind, missing }) => kind === 'table' && missing);
    const byName = group(waiting, nameOf);
    for (const attachment of attachments) await this.makeWay(attachment, byName.get(nameOf(attachment)) ?? []);
    await this.database.write(['attachments', 'imports'], (writing) =>
      attachments.flatMap((attachment) => [
        writing.objectStore('attachments').put(attachment, keyOf(originOf(attachment))),
        writing.objectStore('imports').delete(noteId(originOf(attachment))),
      ]),
    );
  }

  /** Another table of the same name goes on waiting as an earlier version, with its report. The same table is replaced. */
  private async makeWay({ files: [file] }: Attachment, namesakes: Attachment[]): Promise<void> {
    const version = 1 + (max(namesakes, (other) => other.version) ?? 0);
    for (const other of namesakes) {
      const isSame = await haveSameBytes(file.blob, other.files[0].blob);
      if (isSame && other.version) await this.move(other);
      else if (!isSame && !other.version) await this.move(other, { ...other, version });
    }
  }

  /** Puts `to` in the place of an attachment, or else removes it. Its report goes along. */
  private async move(from: Attachment, to?: Attachment): Promise<void> {
    const key = keyOf(originOf(from));
    const report = await this.database.read.get('reports', key);
    const details = await this.reportDetails(originOf(from));
    await this.database.write([...SETTLED], (writing) => {
      const removals = SETTLED.map((store) => writing.objectStore(store).delete(key));
      if (!to) return removals;
      const file = originOf(to);
      return [
        ...removals,
        writing.objectStore('attachments').put(to, keyOf(file)),
        ...(report ? [writing.objectStore('reports').put({ ...report, ...file }, keyOf(file))] : []),
        ...(details ? [writing.objectStore('reportDetails').put(details, keyOf(file))] : []),
      ];
    });
  }

  forgetAttachment(file: Origin): Promise<void> {
    return this.database.write(['attachments'], (writing) => [writing.objectStore('attachments').delete(keyOf(file))]);
  }

  /** Stores what applying a file came to, all at once. */
  settleAttachment(file: Origin, { reason, waiting, report, details }: Settled): Promise<void> {
    const key = keyOf(file);
    return this.database.write([...SETTLED], (writing) => {
      const skipped = writing.objectStore('skipped');
      const attachments = writing.objectStore('attachments');
      return [
        reason ? skipped.put({ ...file, reason }, key) : skipped.delete(key),
        waiting ? attachments.put(waiting, key) : attachments.delete(key),
        writing.objectStore('reports').put(report, key),
        writing.objectStore('reportDetails').put(details, key),
      ];
    });
  }

  reports(): Promise<FileReport[]> {
    return this.database.read.getAll('reports');
  }

  reportOn(file: Origin): Promise<FileReport | undefined> {
    return this.database.read.get('reports', keyOf(file));
  }

  reportDetails(file: Origin): Promise<ReportDetails | undefined> {
    return this.database.read.get('reportDetails', keyOf(file));
  }

  async dismissReports(): Promise<void> {
    const reports = await this.reports();
    await this.database.write(['reports'], (writing) =>
      reports.map((report) => writing.objectStore('reports').put({ ...report, isDismissed: true }, keyOf(report))),
    );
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
