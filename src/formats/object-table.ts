import type { TableFile } from './table-rows.ts';
import { openTable, readTable, type Table } from './table.ts';

/** EcoTaxa's names come first, so that they win where a table has several that would do. */
const HEADINGS = {
  id: ['objectid', 'roiid', 'imageid', 'id'],
  file: ['imgfilename', 'path', 'filepath', 'imagepath', 'filename', 'file', 'image', 'imagename', 'photo'],
  rank: ['imgrank'],
  label: ['objectannotationcategory', 'label', 'labels', 'class', 'classname', 'category', 'taxon', 'species'],
  status: ['objectannotationstatus'],
  taxonId: ['objectannotationcategoryid', 'classifid'],
  lineage: ['objectannotationhierarchy'],
  cluster: ['cluster'],
  seen: ['seen'],
};

export type ObjectTable = Table<keyof typeof HEADINGS>;

/** The UVP6 writes its image archives in Latin-1. */
export const prescribedEncoding = (path: string): string | undefined =>
  /Images(\.zip)?\/ecotaxa_[^/]*$/.test(path) ? 'windows-1252' : undefined;

/** A table with a row for each object or image: EcoTaxa's, MorphoCluster's index, or anyone's labels and metadata. */
export async function openObjectTable(file: TableFile): Promise<ObjectTable> {
  return openTable(
    {
      ...file,
      encoding: file.encoding ?? prescribedEncoding(file.path),
      verbatim: /(^|\/)(ecotaxa[^/]*|index\.csv)$/i.test(file.path),
    },
    HEADINGS,
    (has) => has('id') || has('file'),
    'object_id, path or filename',
  );
}

/** Whether its `object_id` is the object's own, and not merely a way to find an image. */
export const givesIds = ({ header, places }: ObjectTable): boolean =>
  /^object.?id$/i.test(header[places.id] ?? '') && (places.file >= 0 || places.status >= 0);

/** Excel saves a long number as `2.02401E+13`, and its last digits are then lost. */
export const isRounded = (id: string): boolean => /^\d([.,]\d+)?E\+\d+$/i.test(id);

/** A row's id. One that Excel has rounded counts as blank, if the row has a file name to go by. */
export const idIn = ({ id, file }: { id: string; file: string }): string => (file && isRounded(id) ? '' : id);

/** Whether a row's label counts as ground truth: it is validated, or the table has no statuses. */
export const isTruth = ({ places }: ObjectTable, status: string): boolean =>
  places.status < 0 || status.toLowerCase() === 'validated';

export interface Taxon {
  name: string;
  /** EcoTaxa's, or empty. */
  id: string;
}

export const taxonId = (cell: string): string => cell.match(/^(\d+)([.,]0*)?$/)?.[1] ?? '';

export async function readTaxonomy(file: TableFile): Promise<Taxon[]> {
  const { rows } = await readTable(file, {
    name: ['displayname', 'name', 'taxonname', 'categoryname', 'scientificname'],
    id: ['categoryid', 'taxonid', 'ecotaxaid', 'id'],
  });
  return rows.filter(({ cells }) => cells.name).map(({ cells }) => ({ name: cells.name, id: taxonId(cells.id) }));
}
