import { fullPath, objectId } from '../../storage/object-ids.ts';
import type { Origin } from '../../storage/schema.ts';

/** The folders and zips on a path, from the file upward. */
function foldersOn(path: string): string[] {
  const parts = path.normalize('NFKC').toLowerCase().split(/[/\\]/).slice(0, -1);
  return parts
    .filter((part) => !/^\.{0,2}$/.test(part))
    .map((part) => part.replace(/\.zip$/, ''))
    .reverse();
}

/** The nearest folder in which a name and the file that it found differ. A file that was dropped loose is in none. */
function differenceOf(name: string, file: Origin): { named: string; actual: string } | undefined {
  if (!/[/\\]/.test(name) || name === objectId(file) || name === file.id) return;
  const named = foldersOn(name);
  const actual = foldersOn(fullPath(file));
  if (actual.length === 0) actual.push('');
  const depth = actual.findIndex((folder, i) => i < named.length && folder !== named[i]);
  return depth < 0 ? undefined : { named: named[depth], actual: actual[depth] };
}

/**
 * The name `b/1.jpg` finds the `1.jpg` of the folder `a`, since that may be `b` under another name. Only the whole list
 * of names can tell that they are two folders, and that this one means an image which is not here.
 */
export class OtherFolders {
  private readonly sources: Set<string>;
  private readonly mentioned = new Set<string>();
  /** For each file that was found in spite of its folder, the first other folder that it was named in. */
  private readonly namedIn = new Map<Origin, string>();
  /** The folders in which one file was found for several. */
  private readonly contested = new Set<string>();

  constructor(sources: string[]) {
    this.sources = new Set(sources.flatMap((source) => foldersOn(`${source}/`)));
  }

  /** Takes note of a name and of what it found. Returns whether that is in doubt until all the names are noted. */
  note(name: string, file?: Origin): boolean {
    if (name.includes('/') || name.includes('\\')) for (const folder of foldersOn(name)) this.mentioned.add(folder);
    const difference = file && differenceOf(name, file);
    if (!difference) return false;
    if (!this.namedIn.has(file)) this.namedIn.set(file, difference.named);
    if (this.namedIn.get(file) !== difference.named) this.contested.add(difference.actual);
    return true;
  }

  meansAnother(name: string, file: Origin): boolean {
    const difference = differenceOf(name, file);
    if (!difference) return false;
    const { named, actual } = difference;
    const isNamedElsewhere = this.mentioned.has(actual) && !foldersOn(name).includes(actual);
    const isHereToo = this.sources.has(named) && !foldersOn(fullPath(file)).includes(named);
    return isNamedElsewhere || isHereToo || this.contested.has(actual);
  }
}
