import { writeCsv, type Cell } from '../../../formats/csv.ts';
import { joinNpy } from '../../../formats/npy.ts';
import { isHeading } from '../../../formats/object-table.ts';
import { writeZip } from '../../../formats/zip-writer.ts';
import { takeRows } from '../../../math/matrix.ts';
import { byClusterNumber } from '../../../sorting/label-groups.ts';
import { standingReader, type Standing } from '../../../sorting/record/standing.ts';
import type { SortState } from '../../../sorting/state.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import { exportFolders } from '../../core/folder-export.ts';
import { objectId } from '../labels/objects.ts';
import type { Sort } from '../parts.ts';
import { CLASSIFIER, PREDICTION_COLUMNS, roundedScore } from './prediction-columns.ts';
import { labelColumns } from './known-columns.ts';

type Labelled = Sort<'images' | 'journal'>;

/** A table's rows, one for each path that was imported. */
export async function* rowsByFile(
  { images }: Sort<'images'>,
  cells: (file: ImportedFile) => Cell[] | undefined,
): AsyncGenerator<Cell[][]> {
  for await (const files of images.files()) yield files.map(cells).filter((row) => !!row);
}

const hasPredictions = ({ journal }: Labelled) => journal.state.predicted.groups.length > 0;

/** A cluster without a name is given as in the counts, since the `cluster` column is only for the sorted. */
function predictionCells(state: SortState, { status, prediction }: Standing): Cell[] {
  if (prediction) return [state.titleOf(prediction.bearer), roundedScore(prediction.score), true];
  return ['', '', status === 'unfamiliar' ? false : ''];
}

/** As text, a negative number would be escaped like a formula. */
const importedCell = (cell = ''): Cell => (/^-\d+(\.\d+)?$/.test(cell) ? Number(cell) : cell);

/** A classifier's labels have columns of their own, so that nothing which reads `label` takes them for a person's. */
export async function exportLabels(
  parts: Labelled & Sort<'taxonomy' | 'metadata'>,
  imported: string[] = [],
): Promise<Blob> {
  const columns: Map<string, string>[] = [];
  for (const name of imported) columns.push(await parts.metadata.column(name));
  const { state } = parts.journal;
  const standingOf = standingReader(state);
  const details = labelColumns(parts);
  const added = hasPredictions(parts) ? PREDICTION_COLUMNS : [];
  const rows = rowsByFile(parts, (file) => {
    const standing = standingOf(file.image);
    const { cluster, status } = standing;
    const label = cluster ? standing.label : '';
    const cells = [objectId(file), cluster?.number ?? '', label, status === 'validated', file.source];
    const predicted = added.length > 0 ? predictionCells(state, standing) : [];
    const carried = columns.map((column) => importedCell(column.get(objectId(file))));
    return [...cells, ...details.cellsOf(label), ...predicted, ...carried];
  });
  const header = ['object_id', 'cluster', 'label', 'seen', 'source', ...details.header, ...added];
  // Under its own name, such a column would be read as the labels when the file is dropped again.
  const isTaken = (name: string) => header.includes(name) || isHeading(name);
  return writeCsv(
    [...header, ...imported.map((name) => (isTaken(name) ? `imported_${name}` : name))],
    rows,
    'spreadsheet',
  );
}

/** For each sorted or predicted object: its label, whether that is validated, and who or what gave it when. */
export function exportRecord(parts: Labelled & Sort<'taxonomy'>): Promise<Blob> {
  const { state } = parts.journal;
  const standingOf = standingReader(state);
  const details = labelColumns(parts);
  const added = hasPredictions(parts) ? ['score'] : [];
  const rows = rowsByFile(parts, (file) => {
    const { status, label, bearer, prediction } = standingOf(file.image);
    if (!bearer) return;
    const { by, source = '', at } = prediction ? { ...prediction, by: CLASSIFIER } : state.assignments.of(file.image)!;
    return [
      objectId(file),
      label,
      status === 'validated',
      by,
      source,
      at ? new Date(at).toISOString() : '',
      ...details.cellsOf(label),
      ...added.map(() => (prediction ? roundedScore(prediction.score) : '')),
    ];
  });
  const header = ['object_id', 'label', 'validated', 'given_by', 'given_from', 'given_at', ...details.header, ...added];
  return writeCsv(header, rows, 'spreadsheet');
}

/** As MorphoCluster writes it: only the sorted objects, since it could not tell a prediction from them. */
export function exportFlatLabels(parts: Labelled): Promise<Blob> {
  const standingOf = standingReader(parts.journal.state);
  const rows = rowsByFile(parts, (file) => {
    const { cluster, label } = standingOf(file.image);
    return cluster && [objectId(file), label];
  });
  return writeCsv(['object_id', 'label'], rows, 'spreadsheet');
}

/** The sorted images, in a folder for each name of their label. A folder could not say that it is only predicted. */
export function exportLabelFolders(parts: Labelled & Sort<'jobs'>): Promise<Blob> {
  const { state } = parts.journal;
  const standingOf = standingReader(state);
  const folders = byClusterNumber(state, (cluster) => {
    const names = state.branches.namesOf(cluster);
    return names.length > 0 ? names : [state.titleOf(cluster)];
  });
  return exportFolders(parts, ({ image }) => {
    const { cluster } = standingOf(image);
    return cluster ? [folders[cluster.number]] : [];
  });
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
