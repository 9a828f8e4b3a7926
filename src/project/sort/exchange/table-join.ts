import { labelStudioNames } from '../../../formats/label-studio.ts';
import { givesIds, idIn, isRounded, joinOf, type ObjectRow, type ObjectTable } from '../../../formats/object-table.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import { messageOf } from '../../core/jobs.ts';
import { OtherFolders } from '../../import/other-folders.ts';
import { folderPath } from '../../import/queue.ts';
import { objectId, type FindObject } from '../labels/objects.ts';

interface Join {
  /** What the row calls its image. */
  name: string;
  /** The object's own id, if the table gives ids and this row has one. */
  ownId: string;
  /** Throws the reason if the row can never find one image. */
  files: () => ImportedFile[];
}

export interface JoinedRow extends Omit<Join, 'files'> {
  row: ObjectRow;
  /** Empty if its image is not here. */
  files: ImportedFile[];
  /** Why the row can never find one image. */
  problem?: string;
}

/**
 * A table is joined one way. If rows could fall back on another column, `3,missing.jpg` would label `3.jpg`. An object
 * that already has the id which the table gives is the same object, whatever its file is called now.
 */
function joiner(find: FindObject, table: ObjectTable, path: string): (row: ObjectRow) => Join {
  const hasOwnIds = givesIds(table);
  // Baleen's own export says which folder or zip each object came from.
  const sourcePlace = table.header.indexOf('source');

  function byId(id: string, source?: string): ImportedFile[] {
    if (!id) throw new Error('It has no id.');
    const files = find(id, [], hasOwnIds, source);
    if (files.length === 0 && isRounded(id))
      throw new Error('A spreadsheet has rounded its id. Format that column as text, and export the table again.');
    return files;
  }

  function byFile(file: string, ownId: string): ImportedFile[] {
    if (!file && !ownId) throw new Error('It has no file name.');
    const paths = file ? [folderPath(path) + file, file, ...labelStudioNames(file)] : [];
    if (!ownId) return find('', paths);
    const files = find(ownId, paths, true);
    const hasThatId = (found: ImportedFile) =>
      !!found.id || found.qualifiedId === ownId || (!file && objectId(found) === ownId);
    if (!files.some(hasThatId)) return find('', paths, true);
    // With ranks, another file under the same id is a further image of the object.
    const named = table.places.rank < 0 ? find('', paths.slice(0, 2), true) : [];
    const isItsOwn = files.some((found) => `/${found.path}`.endsWith(`/${file}`));
    if (named.length > 0 && !isItsOwn)
      throw new Error('Its id is that of one image, and its file name that of another.');
    return files;
  }

  return ({ cells: { id, file }, all }) => {
    const ownId = hasOwnIds ? idIn({ id }) : '';
    if (joinOf(table) === 'id') return { name: id, ownId, files: () => byId(id, all[sourcePlace]) };
    return { name: ownId || file, ownId, files: () => byFile(file, ownId) };
  };
}

/** Every row of a table with its image, in batches. Rows that name another folder than their image's come last. */
export async function* joinedRows(
  find: FindObject,
  sources: string[],
  table: ObjectTable,
  path: string,
  mostRows = Infinity,
): AsyncGenerator<JoinedRow[]> {
  const join = joiner(find, table, path);
  const folders = new OtherFolders(sources);
  const pathIn = ({ cells }: ObjectRow) => cells[joinOf(table)];
  const unusable = (row: ObjectRow, problem: string): JoinedRow => ({ ...join(row), row, files: [], problem });
  function joined(row: ObjectRow): JoinedRow {
    try {
      const { name, ownId, files } = join(row);
      return { name, ownId, row, files: files() };
    } catch (error) {
      return unusable(row, messageOf(error));
    }
  }

  const doubted = new Set<number>();
  let rowCount = 0;
  let ready: JoinedRow[] = [];
  for await (const rows of table.batches((row, reason) => ready.push(unusable(row, reason)))) {
    for (const found of rows.map(joined)) {
      const file = found.files.at(0);
      const isFoundById = !!found.ownId && (file?.id === found.ownId || file?.qualifiedId === found.ownId);
      if (folders.note(pathIn(found.row), isFoundById ? undefined : file)) doubted.add(found.row.line);
      else ready.push(found);
    }
    yield ready;
    ready = [];
    rowCount += rows.length;
    if (rowCount >= mostRows) break;
  }
  if (doubted.size === 0) return;
  // They are read again, since they may be too many to hold.
  for await (const rows of table.batches(() => undefined)) {
    const again = rows.filter(({ line }) => doubted.delete(line)).map(joined);
    yield again.map((found) =>
      folders.meansAnother(pathIn(found.row), found.files[0]) ? { ...found, files: [] } : found,
    );
    if (doubted.size === 0) return;
  }
}
