import { markedEncoding } from './encodings.ts';
import type { Join, TableFile } from './table-rows.ts';
import { openTable, plain, type Row, type Table } from './table.ts';

/** EcoTaxa's names come first, so that they win where a table has several that would do. */
const HEADINGS = {
  id: ['objectid', 'roiid', 'imageid', 'id'],
  file: ['imgfilename', 'path', 'filepath', 'imagepath', 'filename', 'file', 'image', 'imagename', 'photo'],
  rank: ['imgrank'],
  label: [
    'objectannotationcategory',
    'label',
    'labels',
    'class',
    'classname',
    'category',
    'taxon',
    'species',
    'choice',
  ],
  status: ['objectannotationstatus'],
  taxonId: ['objectannotationcategoryid', 'classifid'],
  lineage: ['objectannotationhierarchy'],
  cluster: ['cluster'],
  seen: ['seen', 'validated'],
};

export type ObjectTable = Table<keyof typeof HEADINGS>;
export type ObjectRow = Row<keyof typeof HEADINGS>;

/** Of some headings, those that would be read as that column, the preferred one first. */
export function headingsFor(column: keyof typeof HEADINGS, headings: string[]): string[] {
  return HEADINGS[column].flatMap((name) => headings.filter((heading) => plain(heading) === name));
}

/** Whether a column of that name finds an image, or says something of its label. */
export const isHeading = (heading: string): boolean => Object.values(HEADINGS).flat().includes(plain(heading));

/** How R, pandas, Excel and databases write a cell that has no value. */
const NO_VALUE = /^(NA|<NA>|#?N\/A|n\/a|NaN|nan|NULL|null)$/;

const SNIFFED_BYTES = 64_000;

/** The UVP6 writes its image archives in Latin-1. */
export const prescribedEncoding = (path: string): string | undefined =>
  /Images(\.zip)?\/ecotaxa_[^/]*$/.test(path) ? 'windows-1252' : undefined;

function blankMissingValues({ places }: ObjectTable, { cells, all }: ObjectRow): void {
  // Baleen's own export leaves such cells empty, so there a label called NA is a label.
  if (places.seen >= 0) return;
  for (const column of ['id', 'file', 'label'] as const) {
    if (!NO_VALUE.test(cells[column])) continue;
    cells[column] = '';
    all[places[column]] = '';
  }
}

async function openWith(file: TableFile, headings: typeof HEADINGS): Promise<ObjectTable> {
  const table = await openTable(
    {
      ...file,
      encoding: file.encoding ?? prescribedEncoding(file.path),
      verbatim: /(^|\/)(ecotaxa[^/]*|index\.csv)$/i.test(file.path),
    },
    headings,
    (has) => has('id') || has('file'),
    'object_id, path or filename',
  );
  return {
    ...table,
    async *batches(onUnusable) {
      for await (const rows of table.batches(onUnusable)) {
        for (const row of rows) blankMissingValues(table, row);
        yield rows;
      }
    },
  };
}

/** The first cell of a column that is not empty. */
export async function firstCell(table: ObjectTable, column: Join): Promise<string | undefined> {
  if (table.places[column] < 0) return;
  for await (const rows of table.batches(() => undefined)) {
    const row = rows.find(({ cells }) => cells[column]);
    if (row) return row.cells[column];
  }
}

/**
 * A table with a row for each object or image: EcoTaxa's, MorphoCluster's index, or anyone's labels and metadata. If it
 * is to be joined by id, its file names are a column like any other.
 */
export async function openObjectTable(file: TableFile): Promise<ObjectTable> {
  const table = await openWith(file, HEADINGS);
  if (table.places.id < 0 || table.places.file < 0) return table;
  const isById = file.join === 'id' || (await firstCell(table, 'file')) === undefined;
  return isById ? openWith(file, { ...HEADINGS, file: [] }) : table;
}

/** File names go first, since a column called `id` often only numbers the rows. */
export const joinOf = ({ places }: ObjectTable): Join => (places.file >= 0 ? 'file' : 'id');

/** A column that is only called `id` may as well be a taxon's. */
export function isAboutObjects({ places, header }: ObjectTable): boolean {
  return places.file >= 0 || places.label >= 0 || !/^id$/i.test(header[places.id]);
}

/** Whether a `.txt` file starts like a table, as Excel's tab-separated text does. Most are notes. */
export async function isTextTable({ path, blob }: TableFile): Promise<boolean> {
  const start = new Uint8Array(await blob.slice(0, SNIFFED_BYTES).arrayBuffer());
  // Headings are ASCII, so any encoding of single bytes will do.
  const encoding = markedEncoding(start) ?? 'windows-1252';
  const text = new TextDecoder(encoding).decode(start);
  const table = await openWith({ path, blob: new Blob([text]), encoding: 'utf-8' }, HEADINGS).catch(() => undefined);
  return !!table && table.header.filter(Boolean).length > 1;
}

/** Whether its `object_id` is the object's own, and not merely a way to find an image. */
export const givesIds = ({ header, places }: ObjectTable): boolean =>
  /^object.?id$/i.test(header[places.id] ?? '') && (places.file >= 0 || places.status >= 0);

/** Excel saves a long number as `2.02401E+13`, and its last digits are then lost. */
export const isRounded = (id: string): boolean => /^\d([.,]\d+)?E\+\d+$/i.test(id);

/** The id that a row gives its object. One that Excel has rounded counts as blank. */
export const idIn = ({ id }: { id: string }): string => (isRounded(id) ? '' : id);

/** Whether a row's label counts as ground truth: it is validated, or the table has no statuses. */
export const isTruth = ({ places }: ObjectTable, status: string): boolean =>
  places.status < 0 || status.toLowerCase() === 'validated';
