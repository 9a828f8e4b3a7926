import { group, rollup, sort } from 'd3-array';
import type { Origin } from './schema.ts';

/** The id that a file came with, which another object may have come with too. */
export const plainId = ({ id, path }: Origin): string => id ?? path;

/** Unique in the project. Exports name an object by it, and its metadata is stored under it. */
export const objectId = (file: Origin): string => file.qualifiedId ?? plainId(file);

/** A file's path inside its source. The stored path starts with the source's name only if others were dropped too. */
export function innerPath({ source, path }: Origin): string {
  if (path.startsWith(`${source}/`)) return path.slice(source.length + 1);
  // A zip inside a folder that was dropped alone goes without the folder's name.
  const zip = source.slice(source.indexOf('/') + 1);
  return path.startsWith(`${zip}/`) ? path.slice(zip.length + 1) : path;
}

/** A file's path from the name of its source on, whatever was dropped along with that. */
export const fullPath = (file: Origin): string => (file.source ? `${file.source}/${innerPath(file)}` : file.path);

export interface Claimant extends Origin {
  key: bigint;
}

/** Ever longer ways to tell a file from others that came with its id. None depends on the order of the drops. */
const QUALIFIERS: ((file: Claimant) => string)[] = [
  (file) => (file.id && file.source ? `${file.source}/${file.id}` : fullPath(file)),
  fullPath,
  (file) => `${fullPath(file)}#${file.key.toString(16)}`,
];

/**
 * Unique ids for files whose plain id is shared. All of them get one, the first too: if it kept the plain id, a table
 * that meant one of the others would label it without a word. `taken` has every id in use, and gains the new ones.
 */
export function qualify<File extends Claimant>(files: File[], taken: Set<string>): Map<File, string> {
  const ids = new Map<File, string>();
  let left = files;
  function give(file: File, id: string) {
    ids.set(file, id);
    taken.add(id);
  }
  for (const qualifier of QUALIFIERS) {
    for (const [id, same] of group(left, qualifier)) {
      if (same.length === 1 && !taken.has(id)) give(same[0], id);
    }
    left = left.filter((file) => !ids.has(file));
  }
  for (const file of left) {
    let number = 2;
    while (taken.has(`${fullPath(file)}#${number}`)) number++;
    give(file, `${fullPath(file)}#${number}`);
  }
  return ids;
}

/** For each id that is about to change, the new id of the file that had it first, and so has the metadata under it. */
export function renamings<File extends Origin>(
  changed: Map<File, Origin>,
  arrivalOf: (file: File) => number,
): Map<string, string> {
  return rollup(sort(changed.keys(), arrivalOf), ([first]) => objectId(changed.get(first)!), objectId);
}
