import { writeCsv, type Cell } from '../../../formats/csv.ts';
import { joinNpy } from '../../../formats/npy.ts';
import { writeZip } from '../../../formats/zip-writer.ts';
import { takeRows } from '../../../math/matrix.ts';
import { byClusterNumber, labelsByNumber } from '../../../sorting/label-groups.ts';
import { UNSORTED } from '../../../sorting/state.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import { exportFolders } from '../../core/folder-export.ts';
import { objectId } from '../labels/objects.ts';
import type { Sort } from '../parts.ts';
import { labelColumns } from './known-columns.ts';

type Labelled = Sort<'images' | 'journal'>;

/** A table's rows, one for each path that was imported. */
export async function* rowsByFile(
  { images }: Sort<'images'>,
  cells: (file: ImportedFile) => Cell[] | undefined,
): AsyncGenerator<Cell[][]> {
  for await (const files of images.files()) yield files.map(cells).filter((row) => !!row);
}

export function exportLabels(parts: Labelled & Sort<'taxonomy'>): Promise<Blob> {
  const { owners, seen } = parts.journal.state;
  const labels = labelsByNumber(parts.journal.state);
  const details = labelColumns(parts);
  const rows = rowsByFile(parts, (file) => {
    const owner = owners[file.image];
    const label = labels[owner] ?? '';
    return [objectId(file), owner || '', label, seen[file.image] === 1, file.source, ...details.cellsOf(label)];
  });
  return writeCsv(['object_id', 'cluster', 'label', 'seen', 'source', ...details.header], rows, 'spreadsheet');
}

/** For each sorted object: its label, whether that is validated, and who or what gave it when. */
export function exportRecord(parts: Labelled & Sort<'taxonomy'>): Promise<Blob> {
  const { state } = parts.journal;
  const labels = labelsByNumber(state);
  const details = labelColumns(parts);
  const rows = rowsByFile(parts, (file) => {
    const owner = state.owners[file.image];
    if (owner === UNSORTED) return;
    const { by, source = '', at } = state.assignments.of(file.image)!;
    return [
      objectId(file),
      labels[owner],
      state.seen[file.image] === 1,
      by,
      source,
      at ? new Date(at).toISOString() : '',
      ...details.cellsOf(labels[owner]),
    ];
  });
  const header = ['object_id', 'label', 'validated', 'given_by', 'given_from', 'given_at', ...details.header];
  return writeCsv(header, rows, 'spreadsheet');
}

/** As MorphoCluster writes it: only the sorted objects. */
export function exportFlatLabels(parts: Labelled): Promise<Blob> {
  const { owners } = parts.journal.state;
  const labels = labelsByNumber(parts.journal.state);
  const rows = rowsByFile(parts, (file) => {
    const owner = owners[file.image];
    return owner === UNSORTED ? undefined : [objectId(file), labels[owner]];
  });
  return writeCsv(['object_id', 'label'], rows, 'spreadsheet');
}

/** The sorted images, in a folder for each name of their label. */
export function exportLabelFolders(parts: Labelled & Sort<'jobs'>): Promise<Blob> {
  const { state } = parts.journal;
  const folders = byClusterNumber(state, (cluster) => {
    const names = state.branches.namesOf(cluster);
    return names.length > 0 ? names : [state.titleOf(cluster)];
  });
  return exportFolders(parts, ({ image }) => (state.owners[image] === UNSORTED ? [] : [folders[state.owners[image]]]));
}

/** `features.npy`, and `ids.txt` for its rows. It goes chunk by chunk, so that a million never sit in memory. */
export async function exportFeatures({ features: { space }, images }: Sort<'features' | 'images'>): Promise<Blob> {
  if (space.count === 0) throw new Error('No image is embedded yet.');
  const unwrittenIds = Array.from({ length: images.count }, (): string[] => []);
  for await (const files of images.files()) {
    for (const file of files) unwrittenIds[file.image].push(objectId(file));
  }
  const pieces: Blob[] = [];
  const lines: string[] = [];
  const shape: [rows: number, columns: number] = [0, 0];
  // From the last, since a later chunk replaces an earlier one's row.
  for (let number = space.chunks.length - 1; number >= 0; number--) {
    const idsByRow = Array.from(images.positionsOf(space.chunks[number]), (image) => unwrittenIds[image].splice(0));
    const rowOfEachId = idsByRow.flatMap((ids, row) => ids.map(() => row));
    const piece = takeRows(await space.chunk(number), rowOfEachId);
    pieces.push(new Blob([piece.values]));
    lines.push(
      idsByRow
        .flat()
        .map((id) => `${id}\n`)
        .join(''),
    );
    shape[0] += piece.rows;
    shape[1] = piece.columns;
  }
  return writeZip([
    { name: 'features.npy', input: joinNpy(shape, pieces) },
    { name: 'ids.txt', input: new Blob(lines) },
  ]);
}
