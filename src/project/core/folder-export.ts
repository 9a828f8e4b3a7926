import { safeNames } from '../../formats/file-names.ts';
import { writeZip, type ZipInput } from '../../formats/zip-writer.ts';
import { readHeader } from '../../images/header.ts';
import type { ImportedFile } from '../../storage/image-store.ts';
import { IMAGE } from '../import/queue.ts';
import type { Job } from './jobs.ts';
import type { Project } from '../project.ts';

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

/** A zip of the stored images, each in the folders given for it, as names from the top down. */
export async function exportFolders(
  { images, jobs }: Project,
  foldersOf: (file: ImportedFile) => string[][],
  fileOf: (image: number) => Promise<Bytes> = (image) => images.bytes(image),
): Promise<Blob> {
  const top = new Folder();
  async function* entries(job: Job): AsyncGenerator<ZipInput> {
    let done = 0;
    for await (const files of images.files()) {
      await job.checkpoint();
      for (const file of files) {
        for (const names of foldersOf(file)) {
          const input = await fileOf(file.image);
          const name = file.id ?? file.path.replace(/.*\//, '');
          const [stem, given] = [name.replace(IMAGE, ''), name.match(IMAGE)?.[0] ?? ''];
          // A TIFF or HEIC is stored converted.
          const ending = `.${readHeader(input).type.slice('image/'.length).replace('jpeg', 'jpg')}`;
          const folder = top.at(names);
          yield {
            name:
              folder.path +
              folder.nameFor(stem, given.toLowerCase().replace('jpeg', 'jpg') === ending ? given : ending),
            input,
          };
        }
      }
      job.report(Math.min(images.count, (done += files.length)), images.count);
    }
  }
  let zip!: Blob;
  await jobs.runOnce('export', async (job) => void (zip = await writeZip(entries(job))));
  return zip;
}
