import { BrokenRow, readingsOf, type Reading, type TableFile } from './table-rows.ts';

export interface Row<Column extends string> {
  line: number;
  /** Trimmed, and empty where the table lacks an optional column. */
  cells: Record<Column, string>;
  /** Every cell, as it stands under the header. */
  all: string[];
}

export interface Table<Column extends string> {
  header: string[];
  /** Where each column is in the header, or -1. */
  places: Record<Column, number>;
  delimiter: string;
  batches(): AsyncGenerator<Row<Column>[]>;
}

/** For each column, the headings that it goes by, in lower case without spaces or punctuation. */
export type Headings<Column extends string> = Record<Column, string[]>;

/** A title, notes and empty rows may stand above the header. */
const HEADER_WITHIN = 30;
export const MOST_ROWS = 5_000_000;

export class MissingColumns extends Error {}

const plain = (heading: string) => heading.toLowerCase().replace(/\(.*\)|\[.*\]|[^\p{L}\p{N}]/gu, '');
export const tidyCell = (cell = ''): string => cell.replaceAll('\u00a0', ' ').trim().normalize('NFC');

/** Takes off the apostrophe that keeps a spreadsheet from running a cell. */
const unescaped = (cell?: string) => tidyCell(cell).replace(/^'(?='*\s*[=+\-@])/, '');

/** EcoTaxa's row of types, under the header. */
const isTypes = (row: string[]) => row.every((cell) => /^\s*(\[[tf]\])?\s*$/i.test(cell));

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

/** The table whose header is `headerRow`, which is row `headerIndex` of the reading. */
function tableUnder<Column extends string>(
  headerRow: string[],
  headerIndex: number,
  reading: Reading,
  headings: Headings<Column>,
  verbatim?: boolean,
): Table<Column> {
  const columns = Object.keys(headings) as Column[];
  const header = Array.from(headerRow, (cell) => tidyCell(cell));
  const places = placesIn(headerRow, headings);
  const { delimiter } = reading;
  const readCell = verbatim ? tidyCell : unescaped;

  /** Nothing for a row that is empty, repeats the header or gives EcoTaxa's types. */
  function rowAt(all: string[], line: number): Row<Column> | undefined {
    if (all.length === 0) return;
    const cells = {} as Record<Column, string>;
    for (const column of columns) cells[column] = readCell(all[places[column]]);
    const isHeader = columns.every((column) => cells[column] === (header[places[column]] ?? ''));
    if (isHeader || columns.every((column) => !cells[column]) || isTypes(all)) return;
    if (all.slice(header.length).some((cell) => cell.trim())) {
      throw new Error(
        `Row ${line} of the table has more cells than its header. Is there an unquoted “${delimiter}” in a cell?`,
      );
    }
    return { line, cells, all };
  }

  async function* batches() {
    let line = 0;
    for await (const rows of reading.rows()) {
      const batch: Row<Column>[] = [];
      for (const all of rows) {
        line++;
        const row = line > headerIndex ? rowAt(all, line) : undefined;
        if (row) batch.push(row);
      }
      yield batch;
      if (line > MOST_ROWS) throw new Error(`The table is over the limit of ${MOST_ROWS / 1e6} million rows.`);
    }
  }
  return { header, places, delimiter, batches };
}

/** The header is the first row that, with some separator or on some sheet, has enough of the columns. */
export async function openTable<Column extends string>(
  file: TableFile,
  headings: Headings<Column>,
  enough: (has: (column: Column) => boolean) => boolean,
  needs: string,
): Promise<Table<Column>> {
  function isHeader(row: string[]): boolean {
    const places = placesIn(row, headings);
    return enough((column) => places[column] >= 0);
  }
  const breaks: (BrokenRow | undefined)[] = [];
  for (const reading of await readingsOf(file)) {
    const { top, broken } = await topOf(reading);
    breaks.push(top.length === 0 ? broken : undefined);
    const headerIndex = top.findIndex(isHeader);
    if (headerIndex >= 0) return tableUnder(top[headerIndex], headerIndex, reading, headings, file.verbatim);
  }
  // A wrong separator alone can make a row seem broken, so the first row is blamed only if it breaks with every one.
  if (breaks[0] && breaks.every(Boolean)) throw breaks[0];
  throw new MissingColumns(`The table needs a header row with ${needs}.`);
}

/** A whole table, whose columns are all required but the optional ones. */
export async function readTable<Column extends string>(
  file: TableFile,
  headings: Headings<Column>,
  optional: NoInfer<Column>[] = [],
): Promise<Omit<Table<Column>, 'batches'> & { rows: Row<Column>[] }> {
  const required = (Object.keys(headings) as Column[]).filter((column) => !optional.includes(column));
  const table = await openTable(file, headings, (has) => required.every(has), `the columns ${required.join(', ')}`);
  const rows: Row<Column>[][] = [];
  for await (const batch of table.batches()) rows.push(batch);
  return { ...table, rows: rows.flat() };
}
