import { group } from 'd3-array';
import type { ObjectTable } from '../../../formats/object-table.ts';
import type { ImportedFile, WasDropped } from '../../../storage/image-store.ts';
import { fullPath } from '../../../storage/object-ids.ts';
import type { Attachment, Origin } from '../../../storage/schema.ts';
import { objectFinder } from '../labels/object-finder.ts';
import { joinedRows } from './table-join.ts';

export interface Matches {
  rows: number;
  /** How many of them find an image. */
  found: number;
  /** There are more rows, which were not looked at. */
  isPartial: boolean;
}

export type CountMatches = (attachment: Attachment, table: ObjectTable) => Promise<Matches>;

/** A preview has to be quick. */
const MOST_ROWS = 50_000;

/** The project's files as they would be after the drop, before any is read. A path that it has is taken for that file. */
function afterDrop(existing: ImportedFile[], incoming: Origin[]) {
  const placeOf = (file: Origin) => fullPath(file).replaceAll(/\.zip\//gi, '/');
  const byPlace = group(existing, placeOf);
  const files = [...existing];
  const droppedIn = new Map<ImportedFile, string>();
  for (const origin of incoming) {
    const { source, path, id } = origin;
    const known = byPlace.get(placeOf(origin))?.at(-1);
    const file = known ?? { source, path, id, image: files.length, width: 0, height: 0 };
    if (!known) files.push(file);
    droppedIn.set(file, source);
  }
  const wasDropped: WasDropped = (file, source) => (source ? droppedIn.get(file) === source : droppedIn.has(file));
  return {
    allFiles: () => Promise.resolve(files),
    dropped: new Map(Array.from(new Set(droppedIn.values()), (source) => [source, wasDropped])),
    sources: [...new Set(files.map(({ source }) => source))],
  };
}

/** Gives a function that counts the rows of a table that would find an image, in the way that the import finds them. */
export function matchCounter(existing: ImportedFile[], incoming: Origin[]): CountMatches {
  const images = afterDrop(existing, incoming);
  return async (attachment, table) => {
    const find = await objectFinder({ images }, attachment);
    const matches = { rows: 0, found: 0, isPartial: false };
    for await (const rows of joinedRows(find, images.sources, table, attachment.files[0].path, MOST_ROWS + 1)) {
      const counted = rows.slice(0, MOST_ROWS - matches.rows);
      matches.rows += counted.length;
      matches.found += counted.filter(({ files }) => files.length > 0).length;
      matches.isPartial ||= counted.length < rows.length;
    }
    return matches;
  };
}
