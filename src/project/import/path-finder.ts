import { group, max } from 'd3-array';
import { IMAGE } from './queue.ts';

const loosely = (path: string) => path.normalize('NFKC').toLowerCase().replaceAll('\\', '/');

/** Ever looser ways to spell an image's name: its path, in any case, its file name, and that without its ending. */
const SPELLINGS: ((path: string) => string)[] = [
  (path) => path,
  loosely,
  (path) => loosely(path).replace(/.*\//, ''),
  (path) => loosely(path).replace(/.*\//, '').replace(IMAGE, ''),
];

/** How many folders two paths share, counting up from the file; -1 if both have folders and the nearest differ. */
function sharedFolders(a: string, b: string): number {
  const [first, second] = [a, b].map((path) =>
    loosely(path)
      .split('/')
      .filter((part) => part !== '.')
      .reverse(),
  );
  let shared = 0;
  while (first[shared + 1] && first[shared + 1] === second[shared + 1]) shared++;
  return shared === 0 && first.length > 1 && second.length > 1 ? -1 : shared;
}

/**
 * Finds the files that a table's name for an image fits best. A table may give more of the path than is known, or
 * less. If `strict`, a file in a folder of another name does not fit.
 */
export function pathFinder<File extends { path: string }>(files: File[], strict: boolean): (name: string) => File[] {
  const indexes: Map<string, File[]>[] = [];
  // Among very many files of one name, the folder narrows the search before they are compared.
  const byFolder = new Map<File[], Map<string | undefined, File[]>>();
  const folderOf = (path: string) => loosely(path).split('/').at(-2);
  return (name) => {
    for (const [level, spell] of SPELLINGS.entries()) {
      const alike = (indexes[level] ??= group(files, ({ path }) => spell(path))).get(spell(name));
      if (!alike) continue;
      if (level < 2) return alike;
      if (!byFolder.has(alike))
        byFolder.set(
          alike,
          group(alike, ({ path }) => folderOf(path)),
        );
      const folders = byFolder.get(alike)!;
      const near =
        folderOf(name) && folderOf(name) !== '.' ? (folders.get(folderOf(name)) ?? folders.get(undefined)) : alike;
      if (!near) return strict ? [] : alike;
      const best = max(near, ({ path }) => sharedFolders(path, name));
      return near.filter(({ path }) => sharedFolders(path, name) === best);
    }
    return [];
  };
}
