import { writeCsv, type Cell } from '../../formats/csv.ts';
import type { ImportedFile } from '../../storage/image-store.ts';
import type { SortProject } from './sort-project.ts';

/** A table's rows, one for each path that was imported. */
export async function* rowsByFile(
  { images }: SortProject,
  cells: (file: ImportedFile) => Cell[],
): AsyncGenerator<Cell[][]> {
  for await (const files of images.files()) yield files.map(cells);
}

export function exportLabels(project: SortProject): Promise<Blob> {
  const rows = rowsByFile(project, ({ image, path, source }) => {
    const { state } = project.journal;
    const cluster = state.clusterOf(image);
    return cluster
      ? [path, cluster.number, state.branches.labelOf(cluster), state.seen[image] === 1, source]
      : [path, '', '', false, source];
  });
  return writeCsv(['object_id', 'cluster', 'label', 'seen', 'source'], rows, 'spreadsheet');
}
