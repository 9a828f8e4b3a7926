import { LONGEST_NAME } from './names.ts';
import type { Core } from './parts.ts';

/** The folder that directly holds a file, or nothing at the top of the input. */
export function folderOf(path: string): string {
  return (path.split('/').at(-2) ?? '')
    .replace(/\.zip$/i, '')
    .trim()
    .slice(0, LONGEST_NAME);
}

/** An image with copies in two folders belongs to neither, and has the empty name. */
export async function foldersByImage({ images }: Core<'images'>): Promise<(string | undefined)[]> {
  const folders: (string | undefined)[] = [];
  for await (const files of images.files()) {
    for (const { image, path } of files) {
      const folder = folderOf(path);
      if (folder) folders[image] = (folders[image] ?? folder) === folder ? folder : '';
    }
  }
  return folders;
}
