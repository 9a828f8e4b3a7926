import { chunksOf } from './streams.ts';
import { parseXml, type Attributes, type XmlHandlers } from './xml-stream.ts';
import { zipEntries, type ZipEntry } from './zip.ts';

// The readers on npm build a whole sheet as a dense grid, or round long ids to floats. This one streams the rows.

export interface Sheet {
  name: string;
  /** Yields the rows as text, some at a time. A row has holes where its cells are empty. */
  rows: () => AsyncGenerator<string[][]>;
}

interface Workbook {
  sharedStrings: string[];
  /** For each cell style, whether it shows its number as a date. */
  dateStyles: boolean[];
  /** The serial number of 1970-01-01. */
  unixEpoch: number;
}

const LARGEST_FILE_BYTES = 100e6;
const LARGEST_SHEET_BYTES = 1.5e9;
/** Shared strings and styles are held in memory. */
const LARGEST_HELD_BYTES = 300e6;
const MOST_ROWS = 1_048_576;
const MOST_COLUMNS = 16_384;
const MS_A_DAY = 86_400_000;
const NO_CELLS: string[] = [];

class TooLarge extends Error {
  constructor(what: string, limit: number) {
    super(`${what} is over the limit of ${limit / 1e6} MB. Save it as CSV.`);
  }
}

function unreadable(cause: unknown): never {
  if (cause instanceof TooLarge) throw cause;
  throw new Error('That is not an xlsx file, or it is damaged or has a password.', { cause });
}

function parsePart(part: ZipEntry, limit: number, handlers: XmlHandlers): AsyncGenerator<void> {
  if (part.size > limit) throw new TooLarge('Unpacked, the xlsx file', limit);
  return parseXml(chunksOf(part.stream().pipeThrough(new TextDecoderStream())), handlers);
}

async function readPart(part: ZipEntry | undefined, handlers: XmlHandlers): Promise<void> {
  if (!part) return;
  for await (const piece of parsePart(part, LARGEST_HELD_BYTES, handlers)) void piece;
}

/** Gathers the text of a cell or a shared string, which may lie in several runs. Phonetic guides are no part of it. */
class TextCollector {
  private collected = '';
  private isInText = false;
  private isInGuide = false;

  open(name: string): void {
    if (name === 'rPh') this.isInGuide = true;
    this.isInText = (name === 'v' || name === 't') && !this.isInGuide;
  }

  close(name: string): void {
    if (name === 'rPh') this.isInGuide = false;
    this.isInText = false;
  }

  readonly text = (text: string): void => {
    if (this.isInText) this.collected += text;
  };

  /** Excel writes a character that XML cannot hold as `_x000D_`. */
  take(): string {
    const text = this.collected;
    this.collected = '';
    return text.replace(/_x([0-9A-F]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  }
}

async function readSharedStrings(part?: ZipEntry): Promise<string[]> {
  const strings: string[] = [];
  const collector = new TextCollector();
  await readPart(part, {
    open: (name) => collector.open(name),
    text: collector.text,
    close(name) {
      collector.close(name);
      if (name === 'si') strings.push(collector.take());
    },
  });
  return strings;
}

/** The built-in number formats that show dates and times, with the East Asian ones (ECMA-376, 18.8.30). */
const DATE_FORMAT_RANGES = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
];

/** Quoted text, escaped letters and colours in a format code say nothing about its kind. */
const isDateCode = (code: string) => /[dmyhs]/i.test(code.replace(/&quot;.*?&quot;|".*?"|\[.*?]|[\\_*].|&\w+;/g, ''));

async function readDateStyles(part?: ZipEntry): Promise<boolean[]> {
  const codes = new Map<number, string>();
  const formats: number[] = [];
  let isInCellStyles = false;
  await readPart(part, {
    open(name, attributes) {
      if (name === 'numFmt') codes.set(Number(attributes().numFmtId), attributes().formatCode ?? '');
      if (name === 'cellXfs') isInCellStyles = true;
      if (name === 'xf' && isInCellStyles) formats.push(Number(attributes().numFmtId));
    },
    close(name) {
      if (name === 'cellXfs') isInCellStyles = false;
    },
  });
  return formats.map((format) => {
    const code = codes.get(format);
    return code ? isDateCode(code) : DATE_FORMAT_RANGES.some(([first, last]) => format >= first && format <= last);
  });
}

/** Numbers stay as they were written, since an id may have more digits than a float. */
function cellText(value: string, { t: type = 'n', s: style }: Attributes, workbook: Workbook): string {
  if (type === 'b') return String(value === '1');
  if (type === 's') return workbook.sharedStrings[Number(value)] ?? unreadable('A shared string is missing.');
  if (type !== 'n' || !workbook.dateStyles[Number(style ?? 0)]) return value;
  const milliseconds = (Number(value) - workbook.unixEpoch) * MS_A_DAY;
  const date = new Date(1000 * Math.round(milliseconds / 1000));
  return Number.isNaN(date.getTime()) ? value : date.toISOString().replace(/T00:00:00.000Z|\.000Z/, '');
}

/** From 0, of a reference such as `AB12`. */
function columnOf(reference: string): number {
  const beforeA = 'A'.charCodeAt(0) - 1;
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) > beforeA; at++) column = 26 * column + reference.charCodeAt(at) - beforeA;
  return column - 1;
}

async function* readSheet(part: ZipEntry, workbook: Workbook): AsyncGenerator<string[][]> {
  const collector = new TextCollector();
  const finished: string[][] = [];
  let row: string[] = [];
  let rowCount = 0;
  let cell: Attributes = {};
  let column = -1;

  function openRow({ r: reference }: Attributes) {
    const number = Number(reference ?? rowCount + 1);
    if (!(number > rowCount && number <= MOST_ROWS)) throw new Error('A row is out of place.');
    // The file leaves out empty rows, but messages must count them.
    for (let missing = rowCount + 1; missing < number; missing++) finished.push(NO_CELLS);
    rowCount = Math.ceil(number);
    row = [];
    column = -1;
  }

  function closeCell() {
    column = cell.r ? columnOf(cell.r) : column + 1;
    if (column < 0 || column >= MOST_COLUMNS) throw new Error('A cell is out of place.');
    const value = collector.take();
    if (value) row[column] = cellText(value, cell, workbook);
  }

  const handlers: XmlHandlers = {
    open(name, attributes) {
      collector.open(name);
      if (name === 'c') cell = attributes();
      else if (name === 'row') openRow(attributes());
    },
    text: collector.text,
    close(name) {
      collector.close(name);
      if (name === 'c') closeCell();
      else if (name === 'row') finished.push(row);
    },
  };
  try {
    for await (const piece of parsePart(part, LARGEST_SHEET_BYTES, handlers)) {
      void piece;
      yield finished.splice(0);
    }
  } catch (cause) {
    unreadable(cause);
  }
}

async function openWorkbook(file: Blob): Promise<Sheet[]> {
  if (file.size > LARGEST_FILE_BYTES) throw new TooLarge('The xlsx file', LARGEST_FILE_BYTES);
  const parts = new Map((await zipEntries(file)).map((entry) => [entry.path.toLowerCase(), entry]));
  const partAt = (path: string) => parts.get((path.startsWith('/') ? path.slice(1) : `xl/${path}`).toLowerCase());

  const targets = new Map<string | undefined, ZipEntry | undefined>();
  await readPart(partAt('_rels/workbook.xml.rels'), {
    open(_, attributes) {
      const { Id, Target = '' } = attributes();
      targets.set(Id, partAt(Target));
    },
  });

  const sheets: { name: string; part: ZipEntry }[] = [];
  let unixEpoch = 25_569;
  await readPart(partAt('workbook.xml'), {
    open(name, attributes) {
      if (name === 'workbookPr' && /^(1|true)$/.test(attributes().date1904 ?? '')) unixEpoch = 24_107;
      if (name !== 'sheet') return;
      const [, id] = Object.entries(attributes()).find(([attribute]) => attribute.endsWith(':id')) ?? [];
      const part = targets.get(id) ?? unreadable('A sheet is missing.');
      sheets.push({ name: attributes().name ?? '', part });
    },
  });
  if (sheets.length === 0) throw new Error('It has no sheet.');

  const sharedStrings = await readSharedStrings(partAt('sharedStrings.xml'));
  const dateStyles = await readDateStyles(partAt('styles.xml'));
  return sheets.map(({ name, part }) => ({
    name,
    rows: () => readSheet(part, { sharedStrings, dateStyles, unixEpoch }),
  }));
}

export const openXlsx = (file: Blob): Promise<Sheet[]> => openWorkbook(file).catch(unreadable);
