import { memoize } from 'es-toolkit';
import { foldedSample, tabledIn, type TabledSample } from '../../../sorting/record/samples.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import { isSamePlace } from '../../import/identity.ts';
import { STITCHED_WITH } from '../../import/instruments.ts';
import { topOf } from '../../import/queue.ts';
import { SAMPLE_NAMES } from '../counts/measures.ts';
import { objectId } from '../labels/objects.ts';
import type { Sort } from '../parts.ts';
import { namesakes } from './namesakes.ts';

/** Older projects have no source for folders that were dropped together, but their paths start with the folder. */
const sourceOf = ({ source, path }: ImportedFile) => source || (path.includes('/') ? topOf(path) : '');

/** Older projects have a file twice if it was dropped once alone and once with others. Copies follow all origins. */
function withoutRepeats(files: ImportedFile[]): ImportedFile[] {
  return files.filter((file) => {
    const first = files[file.image];
    return file === first || (!!file.id && file.id !== first.id) || !isSamePlace(first, file);
  });
}

export interface Members {
  /** The objects that are counted. `ids` and `samples` are in the same order. */
  files: ImportedFile[];
  ids: string[];
  samples: string[];
  /** Second halves of stitched objects, from a time when they were imported as objects of their own. */
  halves: ImportedFile[];
  sampleOf: (file: ImportedFile) => string;
  /** By sample, what tables of samples say. */
  tabled: Map<string, TabledSample>;
}

/** What an image's sample may be called: its folders from the innermost, and then the starts of its file's name. */
function namesAlong({ path }: ImportedFile): string[] {
  const folders = path.split('/');
  const name = folders.pop()!;
  const starts = Array.from(name.matchAll(/[_\-. ]/g), ({ index }) => name.slice(0, index));
  return [...folders.reverse(), ...starts.reverse()];
}

/**
 * An object's sample is its cell in that column. Failing that, it is a folder or the start of a file name that a table of
 * samples lists, or else the folder or zip that it came from.
 */
export async function membersOf(
  { images, metadata, journal }: Sort<'images' | 'metadata' | 'journal'>,
  column: string,
  tables = journal.state.tabledSamples,
): Promise<Members> {
  const stitched = await metadata.column(STITCHED_WITH);
  const halves = new Set([...stitched.values()].flatMap((ids) => ids.split(' ')));
  const all = withoutRepeats(await images.allFiles());
  const files = all.filter((file) => !halves.has(objectId(file)));
  const cells = column ? await metadata.column(column) : undefined;

  const entriesOf = memoize((name: string) => tables.get(foldedSample(name)));
  function listedName(file: ImportedFile): string | undefined {
    if (tables.size === 0) return;
    const found = namesAlong(file).find((name) => tabledIn(tables.get(foldedSample(name)), file.source));
    if (!found) return;
    const entries = entriesOf(found)!;
    const { name } = tabledIn(entries, file.source)!;
    // Two cruises may each bring a table with a `st1`.
    const isShared = new Set(entries.flatMap(({ source }) => source ?? [])).size > 1;
    return isShared ? `${file.source}/${name}` : name;
  }
  const nameOf = (file: ImportedFile) => cells?.get(objectId(file)) || listedName(file) || sourceOf(file);
  // Any other column is a grouping that the person chose, such as a station over several years.
  const named = SAMPLE_NAMES.includes(column) ? files : [];
  const sampled = named.map((file) => ({ id: objectId(file), sample: nameOf(file), source: file.source }));
  const renamed = await namesakes({ metadata }, sampled);
  const sampleOf = (file: ImportedFile) => renamed.get(nameOf(file))?.get(file.source) ?? nameOf(file);
  const samples = files.map(sampleOf);

  const tabled = new Map<string, TabledSample>();
  samples.forEach((sample, i) => {
    if (tables.size === 0 || tabled.has(sample)) return;
    const { source } = files[i];
    // A name that had to be lengthened is taken only from a table that came with its own source.
    const short = sample.startsWith(`${source}/`) ? entriesOf(sample.slice(source.length + 1)) : undefined;
    const own = short?.filter((entry) => entry.source === source) ?? [];
    const found = tabledIn([...own, ...(entriesOf(sample) ?? [])], source);
    if (found) tabled.set(sample, found);
  });
  const halfFiles = all.filter((file) => halves.has(objectId(file)));
  return { files, ids: files.map(objectId), samples, halves: halfFiles, sampleOf, tabled };
}
