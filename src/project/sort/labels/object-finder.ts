import { group } from 'd3-array';
import type { ImageStore, ImportedFile } from '../../../storage/image-store.ts';
import { fullPath, innerPath, objectId } from '../../../storage/object-ids.ts';
import type { Attachment } from '../../../storage/schema.ts';
import { pathFinder } from '../../import/path-finder.ts';

interface Searched {
  images: Pick<ImageStore, 'allFiles' | 'dropped'>;
}

/**
 * Finds an object's files by its id, or else by path or file name. It throws if several images fit. With `hasOwnId`, an
 * image that has another id is another object, whatever its file is called. `source` settles which of several is meant.
 */
export type FindObject = (id: string, paths?: string[], hasOwnId?: boolean, source?: string) => ImportedFile[];

/** Whether a name is the file's id or its whole path. Other names only end alike, and may mean a file that is not here. */
export const namesExactly = (name: string, file: ImportedFile): boolean =>
  name === objectId(file) || name === fullPath(file);

const isAmbiguous = (files: ImportedFile[]) => files.some(({ image }) => image !== files[0].image);

/** Whether a name leads into another zip than the file's own. */
function isInOtherZip(name: string, file: ImportedFile): boolean {
  const zip = name.match(/([^/]+)\.zip\/[^/]*$/i)?.[1];
  return zip !== undefined && !!file.source && !`/${fullPath(file)}`.replaceAll(/\.zip\//gi, '/').includes(`/${zip}/`);
}

/** Like `pathFinder`, for files that go by another form of their path. It does no work until it is asked. */
function finderBy(pathOf: (file: ImportedFile) => string, files: ImportedFile[]): (name: string) => ImportedFile[] {
  let find: ((name: string) => { file: ImportedFile }[]) | undefined;
  return (name) => {
    find ??= pathFinder(
      files.map((file) => ({ path: pathOf(file), file })),
      true,
    );
    return find(name).map(({ file }) => file);
  };
}

function firstFound<Clue>(clues: Clue[], find: (clue: Clue) => ImportedFile[]): ImportedFile[] {
  for (const clue of clues) {
    const found = clue ? find(clue) : [];
    if (found.length > 0) return found;
  }
  return [];
}

/** Searches some of the files. Inside a `source`, paths count from there, however it was dropped. */
function searchOf(files: ImportedFile[], source?: string) {
  const pathOf = source === undefined ? ({ path }: ImportedFile) => path : innerPath;
  const inSource = (path: string) => (source === undefined ? path : innerPath({ source, path }));
  const withoutId = files.filter(({ id }) => !id);
  let byId: Map<string | undefined, ImportedFile[]> | undefined;
  const findAny = finderBy(pathOf, files);
  const findUnnamed = finderBy(pathOf, withoutId);
  const findInFull = finderBy(fullPath, files);

  /** The name of a folder or zip tells apart files that have one path inside theirs. */
  function narrowed(found: ImportedFile[], name: string): ImportedFile[] {
    if (found.length < 2 || !/[/\\]/.test(name)) return found;
    const fitting = findInFull(name).filter((file) => found.includes(file));
    return fitting.length > 0 ? fitting : found;
  }

  return {
    /** Of several files that came with the id, those that the paths name. */
    byId(id: string, paths: string[]): ImportedFile[] {
      byId ??= group(files, (file) => file.id);
      const same = byId.get(id) ?? [];
      if (same.length < 2 || paths.length === 0) return same;
      const fitting = (name: string) => findAny(inSource(name)).filter((file) => file.id === id);
      const named = firstFound(paths, (name) => narrowed(fitting(name), name));
      return named.length > 0 ? named : same;
    },
    byName(names: string[], unnamedOnly: boolean): ImportedFile[] {
      const find = unnamedOnly ? findUnnamed : findAny;
      return firstFound(names, (name) => narrowed(find(inSource(name)), name));
    },
  };
}

/** The files that were dropped with a table, and then all that its folder or zip ever brought. */
function scopesOf({ images }: Searched, files: ImportedFile[], { source, among }: Attachment): ImportedFile[][] {
  // A table that lies in no folder belongs to the whole drop.
  const tests = source ? [images.dropped.get(source)] : [...new Set(images.dropped.values())];
  const dropped = among === undefined ? files.filter((file) => tests.some((test) => test?.(file, source))) : [];
  const own = source ? files.filter((file) => file.source === source) : [];
  const isSame = dropped.length === own.length && dropped.every((file, i) => file === own[i]);
  return (isSame ? [own] : [dropped, own]).filter(({ length }) => length > 0);
}

/** With a `scope`, the images of that attachment's own folder or zip are found before any others. */
export async function objectFinder(parts: Searched, scope?: Attachment): Promise<FindObject> {
  const files = await parts.images.allFiles();
  const scopes = scope ? scopesOf(parts, files, scope) : [];
  const nearby = scopes.map((some) => searchOf(some, scope?.source || undefined));
  const everywhere = searchOf(files);
  const hasOwnImages = !!scope?.source && files.some((file) => file.source === scope.source);
  const qualified = files.filter(({ qualifiedId }) => qualifiedId);
  const byQualifiedId = group(qualified, ({ qualifiedId }) => qualifiedId);

  /** An id that another project had to qualify, and this one did not. */
  function byIdInSource(name: string): ImportedFile[] {
    const plain = name.slice(name.lastIndexOf('/') + 1);
    return plain === name ? [] : everywhere.byId(plain, []).filter(({ source }) => name === `${source}/${plain}`);
  }

  function findNearby(id: string, paths: string[], unnamedOnly: boolean): ImportedFile[] {
    for (const search of nearby) {
      const named = search.byId(id, paths);
      if (named.length > 0) return named;
      // An id that some object came with is no file name.
      const found = search.byName(everywhere.byId(id, []).length > 0 ? paths : [...paths, id], unnamedOnly);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** A table that lies among images speaks of those, of later ones that it waits for, and of others only by their source. */
  function isInReach(file: ImportedFile, names: string[], source: string): boolean {
    if (!scope || !hasOwnImages || `${file.source}/`.startsWith(`${scope.source}/`)) return true;
    const isNamed = file.source === source || names.some((name) => `/${name}`.includes(`/${file.source}/`));
    return isNamed || file.image >= (scope.among ?? Infinity);
  }

  function find(id: string, paths: string[], hasOwnId: boolean, source: string): ImportedFile[] {
    const inReach = (found: ImportedFile[]) => found.filter((file) => isInReach(file, [id, ...paths], source));
    const isMeant = (file: ImportedFile) => paths.length > 0 || !isInOtherZip(id, file);
    const ways = [
      () => byQualifiedId.get(id) ?? [],
      () => findNearby(id, paths, hasOwnId).filter(isMeant),
      () => inReach(everywhere.byId(id, paths)),
      () => byIdInSource(id),
      () => inReach(everywhere.byName([...paths, id], hasOwnId).filter(isMeant)),
    ];
    return firstFound(ways, (way) => way());
  }

  return (id, paths = [], hasOwnId = false, source = '') => {
    const fitting = find(id, paths, hasOwnId, source);
    const inSource = source && isAmbiguous(fitting) ? fitting.filter((file) => file.source === source) : [];
    const found = inSource.length > 0 ? inSource : fitting;
    if (isAmbiguous(found)) throw new Error(`“${id || paths.at(-1)}” fits several images, so give its folder too.`);
    return found;
  };
}
