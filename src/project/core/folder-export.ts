import { safeNames } from '../../formats/file-names.ts';
import { writeZip, type ZipInput } from '../../formats/zip-writer.ts';
import { readHeader } from '../../images/header.ts';
import { mapAhead } from '../../math/ahead.ts';
import type { ImportedFile } from '../../storage/image-store.ts';
import { IMAGE } from './image-files.ts';
import type { Job } from './jobs.ts';
import type { Core } from './parts.ts';

/** A folder of the zip, whose files and inner folders all get different names. */
class Folder {
  readonly nameFor = safeNames();
  private readonly inner = new Map<string, Folder>();

  constructor(readonly path = '') {}

  at([name, ...rest]: string[]): Folder {
    if (name === undefined) return this;
    if (!this.inner.has(name)) this.inner.set(name, new Folder(`${this.path}${this.nameFor(name)}/`));
    return this.inner.get(name)!.at(rest);
  }
}

type Bytes = Uint8Array<ArrayBuffer>;

/** The file's name, with the ending of the bytes that are stored, since a TIFF or HEIC is stored converted. */
function nameIn(folder: Folder, file: ImportedFile, bytes: Bytes): string {
  const name = file.id ?? file.path.replace(/.*\//, '');
  const shortForm = (ending: string) => ending.toLowerCase().replace('jpeg', 'jpg');
  const given = name.match(IMAGE)?.[0] ?? '';
  const actual = shortForm(readHeader(bytes).type.replace('image/', '.'));
  return folder.path + folder.nameFor(name.replace(IMAGE, ''), shortForm(given) === actual ? given : actual);
}

/** A zip of the stored images, each in the folders given for it, as names from the top down. */
export function exportFolders(
  { images, jobs }: Core<'images' | 'jobs'>,
  foldersOf: (file: ImportedFile) => string[][],
  fileOf: (image: number) => Promise<Bytes> = (image) => images.bytes(image),
): Promise<Blob> {
  const top = new Folder();
  async function* entries(job: Job): AsyncGenerator<ZipInput> {
    let done = 0;
    for await (const files of images.files()) {
      await job.checkpoint();
      const placed = files
        .map((file) => ({ file, folders: foldersOf(file) }))
        .filter(({ folders }) => folders.length > 0);
      for await (const [{ file, folders }, input] of mapAhead(placed, ({ file }) => fileOf(file.image))) {
        for (const names of folders) yield { name: nameIn(top.at(names), file, input), input };
      }
      done += files.length;
      job.report(Math.min(images.count, done), images.count);
    }
  }
  return jobs.run('export', (job) => writeZip(entries(job)));
}
