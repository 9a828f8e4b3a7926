import { LONGEST_NAME } from './names.ts';
import type { Core } from './parts.ts';
import { remembering } from './remembering.ts';

/** The folder that directly holds a file, or nothing at the top of the input. */
export function folderOf(path: string): string {
  return (path.split('/').at(-2) ?? '')
    .replace(/\.zip$/i, '')
    .trim()
    .slice(0, LONGEST_NAME);
}

/** The folders' names, and for each image its index among them. */
export interface Folders {
  names: (string | undefined)[];
  indices: Uint32Array;
}

const NO_FOLDER = 0;
const SEVERAL_FOLDERS = 1;

async function readFolders({ images }: Core<'images'>): Promise<Folders> {
  const indexByName = new Map<string | undefined, number>([
    [undefined, NO_FOLDER],
    ['', SEVERAL_FOLDERS],
  ]);
  const indices = new Uint32Array(images.count);
  let last = { directory: '', folder: '' };
  for await (const files of images.paths()) {
    for (const { image, path } of files) {
      // Neighbours mostly share their directory, and a million paths are slow to take apart.
      const directory = path.slice(0, path.lastIndexOf('/') + 1);
      if (directory !== last.directory) last = { directory, folder: folderOf(path) };
      if (!last.folder) continue;
      if (!indexByName.has(last.folder)) indexByName.set(last.folder, indexByName.size);
      const index = indexByName.get(last.folder)!;
      indices[image] = indices[image] === NO_FOLDER || indices[image] === index ? index : SEVERAL_FOLDERS;
    }
  }
  return { names: [...indexByName.keys()], indices };
}

const rememberedFolders = remembering<() => Promise<Folders>>();

/** An image with copies in two folders belongs to neither, and has the empty name. The paths are read once for each import. */
export function foldersOf(parts: Core<'images'>): Promise<Folders> {
  return rememberedFolders(parts.images, [parts.images.additions], () => {
    let reading: Promise<Folders> | undefined;
    return () =>
      (reading ??= readFolders(parts).catch((error: unknown) => {
        // A cut connection comes back, so the next call reads again.
        reading = undefined;
        throw error;
      }));
  })();
}

export async function foldersByImage(parts: Core<'images'>): Promise<(string | undefined)[]> {
  const { names, indices } = await foldersOf(parts);
  return Array.from(indices, (index) => names[index]);
}
