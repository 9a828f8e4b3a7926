import type { ImportedFile } from '../../../storage/image-store.ts';
import { isSamePlace } from '../../import/identity.ts';
import { STITCHED_WITH } from '../../import/instruments.ts';
import { topOf } from '../../import/queue.ts';
import { SAMPLE_NAMES } from '../exchange/measures.ts';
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
}

/** An object's sample is its cell in that column, or else the folder or zip that it came from. */
export async function membersOf({ images, metadata }: Sort<'images' | 'metadata'>, column: string): Promise<Members> {
  const stitched = await metadata.column(STITCHED_WITH);
  const halves = new Set([...stitched.values()].flatMap((ids) => ids.split(' ')));
  const all = withoutRepeats(await images.allFiles());
  const files = all.filter((file) => !halves.has(objectId(file)));
  const cells = column ? await metadata.column(column) : undefined;
  const nameOf = (file: ImportedFile) => cells?.get(objectId(file)) || sourceOf(file);
  // Any other column is a grouping that the person chose, such as a station over several years.
  const named = SAMPLE_NAMES.includes(column) ? files : [];
  const sampled = named.map((file) => ({ id: objectId(file), sample: nameOf(file), source: file.source }));
  const renamed = await namesakes({ metadata }, sampled);
  const sampleOf = (file: ImportedFile) => renamed.get(nameOf(file))?.get(file.source) ?? nameOf(file);
  return {
    files,
    ids: files.map(objectId),
    samples: files.map(sampleOf),
    halves: all.filter((file) => halves.has(objectId(file))),
    sampleOf,
  };
}
