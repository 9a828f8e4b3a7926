import Papa from 'papaparse';

export interface Table<Column extends string> {
  /** Cells are trimmed, and empty where the table lacks an optional column. */
  rows: { line: number; cells: Record<Column, string> }[];
  delimiter: string;
}

/** For each column, the headings that it goes by, in lower case without spaces or punctuation. */
export type Headings<Column extends string> = Record<Column, string[]>;

const DELIMITERS = [',', ';', '\t', '|'];
const LARGEST_BYTES = 20e6;
/** A title, notes and empty rows may stand above the header. */
const HEADER_WITHIN = 30;

export class MissingColumns extends Error {}

const plain = (heading: string) => heading.toLowerCase().replace(/\(.*\)|\[.*\]|[^\p{L}\p{N}]/gu, '');

async function textOf(file: Blob): Promise<string> {
  if (file.size > LARGEST_BYTES) throw new Error(`The table is over the limit of ${LARGEST_BYTES / 1e6} MB.`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error('The table is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”.', { cause });
  }
}

/** The header is the first row that, with some separator, has every required column. */
export async function readTable<Column extends string>(
  file: Blob,
  headings: Headings<Column>,
  optional: NoInfer<Column>[] = [],
): Promise<Table<Column>> {
  const text = (await textOf(file)).replace(/\r\n?/g, '\n');
  const columns = Object.keys(headings) as Column[];
  const required = columns.filter((column) => !optional.includes(column));
  const find = (row: string[], column: Column) =>
    headings[column].map((heading) => row.map(plain).indexOf(heading)).find((place) => place >= 0) ?? -1;

  for (const delimiter of DELIMITERS) {
    const top = Papa.parse<string[]>(text, { delimiter, preview: HEADER_WITHIN }).data;
    const first = top.findIndex((row) => required.every((column) => find(row, column) >= 0));
    if (first < 0) continue;

    const { data, errors } = Papa.parse<string[]>(text, { delimiter });
    const broken = errors.find(({ code }) => code === 'MissingQuotes');
    if (broken) throw new Error(`Row ${(broken.row ?? 0) + 1} of the table has a quotation mark that is never closed.`);
    const places = columns.map((column) => find(top[first], column));
    const rows = data.flatMap((row, index) => {
      const cells = places.map((place) => (row[place] ?? '').replaceAll('\u00a0', ' ').trim().normalize('NFC'));
      const isHeader = places.every((place, i) => place < 0 || cells[i] === top[first][place].trim());
      if (index < first || isHeader || cells.every((cell) => !cell)) return [];
      if (row.slice(top[first].length).some((cell) => cell.trim())) {
        throw new Error(
          `Row ${index + 1} of the table has more cells than its header. Is there an unquoted “${delimiter}” in a cell?`,
        );
      }
      return [
        {
          line: index + 1,
          cells: Object.fromEntries(columns.map((column, i) => [column, cells[i]])) as Record<Column, string>,
        },
      ];
    });
    return { rows, delimiter };
  }
  throw new MissingColumns(`The table needs a header row with the columns ${required.join(', ')}.`);
}

const GROUPED = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/**
 * Reads numbers with a decimal point or comma. One like 1,050 could be either, so it goes by the table's other numbers,
 * and is refused if they do not tell.
 */
export function numberReader(cells: string[], delimiter: string): (cell: string) => number {
  const bare = (cell: string) =>
    cell
      .normalize('NFKC')
      .replace(/[\s'’]/g, '')
      .replace('−', '-');
  const marks = new Set(
    cells
      .map(bare)
      .filter((cell) => !GROUPED.test(cell))
      .flatMap((cell) => cell.match(/([.,])\d+$/)?.[1] ?? []),
  );
  const decimal = marks.size === 1 ? [...marks][0] : undefined;

  return (cell) => {
    let text = bare(cell);
    let mark = text.match(/([.,])\d*(e[+-]?\d+)?$/i)?.[1];
    if (GROUPED.test(text)) {
      mark = decimal ?? (mark === '.' && delimiter !== ';' ? '.' : undefined);
      if (!mark) throw new Error(`“${cell}” could have a decimal or a thousands separator; write it without one`);
    }
    text = mark === ',' ? text.replaceAll('.', '').replace(',', '.') : text.replaceAll(',', '');
    if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) throw new Error(`“${cell}” is not a number`);
    return Number(text);
  };
}
