import Papa from 'papaparse';

export type Cell = string | number | boolean;

/**
 * Text that a spreadsheet would run as a formula. Papa's own pattern misses cells with a line break. Text that
 * already looks escaped is escaped again, so that reading gives it back.
 */
const FORMULA = /^('*\s*[=+\-@]|[\t\r])/;

/** For `spreadsheet`, formulas get a leading apostrophe and the file a byte-order mark, which Excel needs for UTF-8. */
export async function writeCsv(
  header: string[],
  batches: AsyncIterable<Cell[][]> | Iterable<Cell[][]>,
  reader: 'spreadsheet' | 'program',
  { delimiter = ',', newline = '\r\n', mark = reader === 'spreadsheet' } = {},
): Promise<Blob> {
  const escapeFormulae = reader === 'spreadsheet' && FORMULA;
  const lines = (rows: Cell[][]) => `${Papa.unparse(rows, { escapeFormulae, delimiter, newline })}${newline}`;
  const parts: BlobPart[] = [mark ? Papa.BYTE_ORDER_MARK : '', lines([header])];
  // As a string, a batch stays a chain of its cells, which for a million rows takes hundreds of megabytes.
  const encoder = new TextEncoder();
  for await (const rows of batches) if (rows.length > 0) parts.push(encoder.encode(lines(rows)));
  return new Blob(parts, { type: 'text/csv' });
}
