import type { Dropped } from '../../project/import/queue.ts';

/** Files arrive a few at a time, because touching thousands at once freezes the page. */
export interface Drop {
  name: string;
  batches: () => AsyncIterable<Dropped[]> | Iterable<Dropped[]>;
}

export const PROJECT_FILE = /\.baleen-(backup|lesson|pack)$/i;
export const PACK = /\.baleen-pack$/i;
export const CLASSIFIER = /(^|\/)(?!\._)[^/]*\.baleen-classifier$/i;
export const ANSWERS = /\.baleen-verdicts$/i;

/** macOS writes `._name` beside a file on some disks. It has the file's ending but not its contents. */
const MACOS_SIDECAR = /(^|\/)\._/;
const BATCH = 200;

function nameFor(items: string[]): string {
  return items.length === 1 ? items[0].replace(/\.zip$/i, '') : `${items[0]} and others`;
}

export function picked(list: Iterable<File>): Drop {
  const files = [...list];
  function* batches() {
    for (let start = 0; start < files.length; start += BATCH) {
      yield files.slice(start, start + BATCH).map((file) => ({ path: file.webkitRelativePath || file.name, file }));
    }
  }
  const folder = files[0].webkitRelativePath.split('/')[0];
  return { name: nameFor(folder ? [folder] : files.map(({ name }) => name)), batches };
}

async function* walk(entries: FileSystemEntry[]): AsyncGenerator<Dropped[]> {
  const files = entries.filter((entry): entry is FileSystemFileEntry => entry.isFile);
  for (let start = 0; start < files.length; start += BATCH) {
    yield Promise.all(
      files.slice(start, start + BATCH).map(async (entry) => ({
        path: entry.fullPath.slice(1),
        file: await new Promise<File | undefined>((resolve) => entry.file(resolve, () => resolve(undefined))),
      })),
    );
  }
  for (const folder of entries.filter((entry): entry is FileSystemDirectoryEntry => entry.isDirectory)) {
    // A reader gives at most 100 entries a call, and an empty list at the end.
    const reader = folder.createReader();
    for (;;) {
      const inside = await new Promise<FileSystemEntry[] | undefined>((resolve) =>
        reader.readEntries(resolve, () => resolve(undefined)),
      );
      if (!inside) yield [{ path: `${folder.fullPath.slice(1)}/`, file: undefined }];
      if (!inside?.length) break;
      yield* walk(inside);
    }
  }
}

/** Must be called during the drop event: a `DataTransfer` is empty afterwards. */
export function dropped({ items, files }: DataTransfer): Drop | undefined {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length > 0) return { name: nameFor(entries.map(({ name }) => name)), batches: () => walk(entries) };
  // An image dragged from another page is a file with no entry.
  return files.length > 0 ? picked(files) : undefined;
}

/** The backups, lessons and packs in a drop, latest first, and the drop without them if it has anything else. */
export async function partProjectFiles(drop: Drop): Promise<{ projects: File[]; rest?: Drop }> {
  const projects: File[] = [];
  const batches: Dropped[][] = [];
  for await (const files of drop.batches()) {
    const isProject = ({ path, file }: Dropped) => PROJECT_FILE.test(path) && file && !MACOS_SIDECAR.test(path);
    projects.push(...files.filter(isProject).map(({ file }) => file as File));
    const others = files.filter(({ path }) => !PROJECT_FILE.test(path));
    if (others.length > 0) batches.push(others);
  }
  projects.sort((a, b) => b.lastModified - a.lastModified);
  return { projects, rest: batches.length > 0 ? { name: drop.name, batches: () => batches } : undefined };
}

export function download(file: Blob, name: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
