import { isEqual, memoize, pick } from 'es-toolkit';
import { foldedSample, tabledIn, type TabledSample } from '../../../sorting/record/samples.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import type { Origin } from '../../../storage/schema.ts';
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

/** From the dropped folder or zip down. */
export const folderOf = ({ source, path }: Origin): string => [source, ...path.split('/').slice(0, -1)].join('/');

/** Two cruises may each bring a table with a `st1`. The parts of one cruise may each bring the same table. */
function differByFolder(entries: TabledSample[]): boolean {
  const enclosed = entries.filter(({ source }) => source !== undefined);
  const said = enclosed.map(({ source }) => pick(tabledIn(enclosed, source!)!, ['details', 'bins']));
  return said.some((own) => !isEqual(own, said[0]));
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

  const entriesOf = memoize((name: string) => tables.get(foldedSample(name)) ?? []);
  const isDisputed = memoize((name: string) => differByFolder(entriesOf(name)));
  const listedName = (file: ImportedFile) =>
    namesAlong(file)
      .map((name) => tabledIn(tables.get(foldedSample(name)), folderOf(file))?.name)
      .find(Boolean);
  const ownName = (file: ImportedFile) =>
    cells?.get(objectId(file)) || (tables.size > 0 && listedName(file)) || sourceOf(file);
  // Any other column is a grouping that the person chose, such as a station over several years.
  const isGrouping = !SAMPLE_NAMES.includes(column);
  function nameOf(file: ImportedFile): string {
    const name = ownName(file);
    if (!isDisputed(name) || (isGrouping && cells?.get(objectId(file)))) return name;
    return `${tabledIn(entriesOf(name), folderOf(file))?.source ?? file.source}/${name}`;
  }
  const sampled = (isGrouping ? [] : files).map((file) => ({
    id: objectId(file),
    sample: nameOf(file),
    source: file.source,
  }));
  const renamed = await namesakes({ metadata }, sampled);
  function sampleOf(file: ImportedFile): string {
    const name = nameOf(file);
    return renamed.get(name)?.get(file.source) ?? name;
  }
  const samples = files.map(sampleOf);

  const tabled = new Map<string, TabledSample>();
  samples.forEach((sample, i) => {
    if (tables.size === 0 || tabled.has(sample)) return;
    const name = ownName(files[i]);
    // A name that had to be lengthened is taken only from a table that came with its own images.
    const own = name === sample ? [] : entriesOf(name).filter(({ source }) => source !== undefined);
    const found = tabledIn([...own, ...entriesOf(sample)], folderOf(files[i]));
    if (found) tabled.set(sample, found);
  });
  const halfFiles = all.filter((file) => halves.has(objectId(file)));
  return { files, ids: files.map(objectId), samples, halves: halfFiles, sampleOf, tabled };
}
