import { writeCsv, type Cell } from '../../../formats/csv.ts';
import { joinNpy } from '../../../formats/npy.ts';
import { writeZip } from '../../../formats/zip-writer.ts';
import { takeRows } from '../../../math/matrix.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import { exportFolders } from '../../core/folder-export.ts';
import { labelsByNumber } from '../../../sorting/label-groups.ts';
import { objectId } from '../labels/objects.ts';
import type { SortProject } from '../sort-project.ts';
import { namesOf } from '../labels/taxa.ts';

/** A table's rows, one for each path that was imported. */
export async function* rowsByFile(
  { images }: SortProject,
  cells: (file: ImportedFile) => Cell[] | undefined,
): AsyncGenerator<Cell[][]> {
  for await (const files of images.files()) yield files.map(cells).filter((row) => !!row);
}

export function exportLabels(project: SortProject): Promise<Blob> {
  const [{ owners, seen }, labels] = [project.journal.state, labelsByNumber(project)];
  const rows = rowsByFile(project, (file) => {
    const owner = owners[file.image];
    return [objectId(file), owner || '', labels[owner] ?? '', seen[file.image] === 1, file.source];
  });
  return writeCsv(['object_id', 'cluster', 'label', 'seen', 'source'], rows, 'spreadsheet');
}

/** As MorphoCluster writes it: only the sorted objects. */
export function exportFlatLabels(project: SortProject): Promise<Blob> {
  const [{ owners }, labels] = [project.journal.state, labelsByNumber(project)];
  const rows = rowsByFile(project, (file) =>
    owners[file.image] ? [objectId(file), labels[owners[file.image]]] : undefined,
  );
  return writeCsv(['object_id', 'label'], rows, 'spreadsheet');
}

/** The sorted images, in a folder for each name of their label. */
export function exportLabelFolders(project: SortProject): Promise<Blob> {
  const { state } = project.journal;
  const paths: string[][] = [];
  for (const cluster of state.clusters.values()) {
    const names = namesOf(project, cluster).filter((name, i, all) => name !== all[i - 1]);
    paths[cluster.number] = names.length > 0 ? names : [state.titleOf(cluster)];
  }
  return exportFolders(project, ({ image }) => (state.owners[image] ? [paths[state.owners[image]]] : []));
}

/** `features.npy`, and `ids.txt` for its rows. It goes chunk by chunk, so that a million never sit in memory. */
export async function exportFeatures({ space, images }: SortProject): Promise<Blob> {
  if (space.count === 0) throw new Error('No image is embedded yet.');
  const ids: string[][] = [];
  for await (const files of images.files()) for (const file of files) (ids[file.image] ??= []).push(objectId(file));
  const [pieces, lines] = [[] as Blob[], [] as string[]];
  let [rows, columns] = [0, 0];
  // From the last, since a later chunk replaces an earlier one's row.
  for (let number = space.chunks.length - 1; number >= 0; number--) {
    const own = Array.from(images.positionsOf(space.chunks[number]), (image) => ids[image].splice(0));
    const piece = takeRows(
      await space.chunk(number),
      own.flatMap((each, i) => each.map(() => i)),
    );
    pieces.push(new Blob([piece.values]));
    lines.push(
      own
        .flat()
        .map((id) => `${id}\n`)
        .join(''),
    );
    [rows, columns] = [rows + piece.rows, piece.columns];
  }
  return writeZip([
    { name: 'features.npy', input: joinNpy([rows, columns], pieces) },
    { name: 'ids.txt', input: new Blob(lines) },
  ]);
}
