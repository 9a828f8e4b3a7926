import { isSummary, isUnits } from './summary-rows.ts';
import { BrokenRow, isXlsx, readingsOf, type Reading, type TableFile } from './table-rows.ts';

export interface Row<Column extends string> {
  line: number;
  /** Trimmed, and empty where the table lacks an optional column. */
  cells: Record<Column, string>;
  /** Every cell, as it stands under the header. */
  all: string[];
}

export type OnUnusable<Column extends string> = (row: Row<Column>, reason: string) => void;

export interface Table<Column extends string> {
  header: string[];
  /** Where each column is in the header, or -1. */
  places: Record<Column, number>;
  delimiter: string;
  /** A row with too many cells ends the reading, unless `onUnusable` is there to hear of it. */
  batches(onUnusable?: OnUnusable<Column>): AsyncGenerator<Row<Column>[]>;
}

/** One sheet of a workbook. */
interface Sheet extends TableFile {
  reading: Reading;
}

/** For each column, the headings that it goes by, in lower case without spaces or punctuation. */
export type Headings<Column extends string> = Record<Column, string[]>;

/** A title, notes and empty rows may stand above the header. */
const HEADER_WITHIN = 30;
export const MOST_ROWS = 5_000_000;

export class MissingColumns extends Error {}

export const plain = (heading: string) => heading.toLowerCase().replace(/\(.*\)|\[.*\]|[^\p{L}\p{N}]/gu, '');
export const tidyCell = (cell = ''): string => cell.replaceAll('\u00a0', ' ').trim().normalize('NFC');

/** Takes off the apostrophe that keeps a spreadsheet from running a cell. */
export const unescaped = (cell?: string) => tidyCell(cell).replace(/^'(?='*\s*[=+\-@])/, '');

const isEmpty = (row: string[]) => row.every((cell) => !cell.trim());

/** The row of types under an EcoTaxa header. EcoTaxa has `[t]` and `[f]`, and other programs write other letters. */
const isTypes = (row: string[]) => row.every((cell) => /^\s*(\[[a-z]*\])?\s*$/i.test(cell));

/** The first rows, and what stopped the reading if one of them is broken. */
async function topOf(reading: Reading): Promise<{ top: string[][]; broken?: BrokenRow }> {
  const top: string[][] = [];
  try {
    for await (const rows of reading.rows()) {
      top.push(...rows.slice(0, HEADER_WITHIN - top.length));
      if (top.length === HEADER_WITHIN) break;
    }
    return { top };
  } catch (error) {
    if (error instanceof BrokenRow) return { top, broken: error };
    throw error;
  }
}

function placesIn<Column extends string>(row: string[], headings: Headings<Column>): Record<Column, number> {
  const names = row.map(plain);
  const places = {} as Record<Column, number>;
  for (const column of Object.keys(headings) as Column[]) {
    places[column] = headings[column].map((name) => names.indexOf(name)).find((place) => place >= 0) ?? -1;
  }
  return places;
}

/**
 * R writes each row's name first, and gives that column no heading. Names that are not numbers could as well be a stray
 * comma in every row, so those count only under another separator.
 */
function hasRowNames(header: string[], below: string[][], { delimiter, sheet }: Reading): boolean {
  const rows = below.filter((row) => !isEmpty(row));
  const names = rows.map(([name]) => name);
  return (
    sheet === undefined &&
    rows.every((row) => row.length > header.length) &&
    rows.some((row) => row.length === header.length + 1 && row[header.length] !== '') &&
    new Set(names).size === names.length &&
    (delimiter !== ',' || names.every((name) => /^\d+$/.test(name)))
  );
}

/** The table whose header is row `headerIndex` of the reading, which starts with the rows `top`. */
function tableUnder<Column extends string>(
  top: string[][],
  headerIndex: number,
  reading: Reading,
  headings: Headings<Column>,
  verbatim?: boolean,
): Table<Column> {
  const columns = Object.keys(headings) as Column[];
  const written = Array.from(top[headerIndex], (cell) => tidyCell(cell));
  const header = hasRowNames(written, top.slice(headerIndex + 1), reading) ? ['', ...written] : written;
  const places = placesIn(header, headings);
  const { delimiter, sheet } = reading;
  const readCell = verbatim ? tidyCell : unescaped;
  const tooLong =
    sheet === undefined
      ? `has more cells than the header. Is there an unquoted ${delimiter === '\t' ? 'tab' : `“${delimiter}”`} in a cell?`
      : 'has more cells than the header. Give every column a heading.';

  /** Nothing for a row that is empty, repeats the header or gives the columns' types. */
  function rowAt(all: string[], line: number): Row<Column> | undefined {
    if (isEmpty(all) || isTypes(all)) return;
    const cells = {} as Record<Column, string>;
    for (const column of columns) cells[column] = readCell(all[places[column]]);
    const isHeader = columns.every((column) => cells[column] === (header[places[column]] ?? ''));
    return isHeader ? undefined : { line, cells, all };
  }

  /** In a list of one column, and in a file for programs, every row is data. */
  function whyNoData({ all, line }: Row<Column>): string | undefined {
    if (verbatim || header.length < 2) return;
    if (line === headerIndex + 2 && isUnits(all)) return 'It gives the columns’ units.';
    if (isSummary(all)) return 'It sums up other rows.';
  }

  async function* batches(onUnusable?: OnUnusable<Column>) {
    function isUsable(row: Row<Column>): boolean {
      const isBlank = columns.every((column) => !row.cells[column]);
      const reason = whyNoData(row) ?? (isBlank && 'The columns that matter are empty in it.');
      if (reason) {
        onUnusable?.(row, reason);
        return false;
      }
      if (isEmpty(row.all.slice(header.length))) return true;
      if (!onUnusable) throw new Error(`Row ${row.line} of the table ${tooLong}`);
      onUnusable(row, `It ${tooLong}`);
      return false;
    }
    let line = 0;
    for await (const rows of reading.rows()) {
      const batch: Row<Column>[] = [];
      for (const all of rows) {
        line++;
        const row = line > headerIndex + 1 ? rowAt(all, line) : undefined;
        if (row && isUsable(row)) batch.push(row);
      }
      yield batch;
      if (line > MOST_ROWS) throw new Error(`The table is over the limit of ${MOST_ROWS / 1e6} million rows.`);
    }
  }
  return { header, places, delimiter, batches };
}

/** The header is the first row that, with some separator or on some sheet, has enough of the columns. */
export async function openTable<Column extends string>(
  file: TableFile | Sheet,
  headings: Headings<Column>,
  enough: (has: (column: Column) => boolean) => boolean,
  needs: string,
): Promise<Table<Column>> {
  function isHeader(row: string[]): boolean {
    const places = placesIn(row, headings);
    return enough((column) => places[column] >= 0);
  }
  const breaks: (BrokenRow | undefined)[] = [];
  for (const reading of 'reading' in file ? [file.reading] : await readingsOf(file)) {
    const { top, broken } = await topOf(reading);
    breaks.push(top.length === 0 ? broken : undefined);
    const headerIndex = top.findIndex(isHeader);
    if (headerIndex >= 0) return tableUnder(top, headerIndex, reading, headings, file.verbatim);
  }
  // A wrong separator alone can make a row seem broken, so the first row is blamed only if it breaks with every one.
  if (breaks[0] && breaks.every(Boolean)) throw breaks[0];
  throw new MissingColumns(`The table needs a header row with ${needs}.`);
}

export function unlessColumnsMissing<Result>(reading: Promise<Result>): Promise<Result | undefined> {
  return reading.catch((error: unknown) => {
    if (error instanceof MissingColumns) return undefined;
    throw error;
  });
}

async function hasCells(reading: Reading): Promise<boolean> {
  for await (const rows of reading.rows()) if (!rows.every(isEmpty)) return true;
  return false;
}

/** Each sheet of a workbook that has anything on it. Where there is only one, or the file is text, it has no name. */
export async function sheetsOf(file: TableFile): Promise<(TableFile & { name: string })[]> {
  const sheets: (Sheet & { name: string })[] = [];
  for (const reading of isXlsx(file.path) ? await readingsOf(file) : []) {
    if (await hasCells(reading)) sheets.push({ ...file, reading, name: reading.sheet ?? '' });
  }
  return sheets.length > 1 ? sheets : [{ ...(sheets[0] ?? file), name: '' }];
}

/** A whole table, whose columns are all required but the optional ones. */
export async function readTable<Column extends string>(
  file: TableFile,
  headings: Headings<Column>,
  optional: NoInfer<Column>[] = [],
  onUnusable?: OnUnusable<NoInfer<Column>>,
): Promise<Omit<Table<Column>, 'batches'> & { rows: Row<Column>[] }> {
  const required = (Object.keys(headings) as Column[]).filter((column) => !optional.includes(column));
  const table = await openTable(file, headings, (has) => required.every(has), `the columns ${required.join(', ')}`);
  const rows: Row<Column>[][] = [];
  for await (const batch of table.batches(onUnusable)) rows.push(batch);
  return { ...table, rows: rows.flat() };
}
