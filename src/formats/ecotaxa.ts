import { writeCsv } from './csv.ts';
import type { Taxon } from './taxonomy.ts';
import { writeZip } from './zip-writer.ts';

export interface Annotation {
  id: string;
  status: 'validated' | 'predicted';
  taxon: Taxon;
}

const COLUMNS = ['status', 'category', 'category_id', 'person_name', 'person_email', 'date', 'time'];

/**
 * EcoTaxa's annotations-only update. It takes line 2 for types whatever it holds, reads text without a byte-order mark
 * as Latin-1, and finds only tables whose name starts with a lower-case `ecotaxa`.
 */
export async function writeEcotaxaUpdate(
  annotations: Annotation[],
  person: { name: string; email: string },
  at: Date,
): Promise<Blob> {
  const [date, time] = at.toISOString().replace(/[-:]/g, '').split(/[T.]/);
  const header = ['object_id', ...COLUMNS.map((column) => `object_annotation_${column}`)];
  const types = header.map((column) => (column.endsWith('category_id') ? '[f]' : '[t]'));
  const rows = annotations.map(({ id, status, taxon }) => [
    id,
    status,
    taxon.name,
    taxon.id,
    person.name,
    person.email,
    date,
    time,
  ]);
  const table = await writeCsv(header, [[types], rows], 'program', { delimiter: '\t', newline: '\n', mark: true });
  return writeZip([{ name: 'ecotaxa_baleen.tsv', input: table }]);
}

export const ANNOTATION_DATE = 'object_annotation_date';

/** As `2026-03-01`, or nothing for a date that is not written year first. */
export function annotationDay(cell = ''): string | undefined {
  return cell
    .match(/^(\d{4})-?(\d\d)-?(\d\d)/)
    ?.slice(1)
    .join('-');
}
