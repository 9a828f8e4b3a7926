import Papa from 'papaparse';

/** The ending of `path` says whether it is xlsx or gzipped. Text is UTF-8 unless the person chose another encoding. */
export interface TableFile {
  path: string;
  blob: Blob;
  encoding?: string;
  /** Written for programs, so a leading apostrophe is part of its cell. */
  verbatim?: boolean;
}

/** One way of reading a file as rows of cells: a separator, or a sheet. */
export interface Reading {
  delimiter: string;
  rows(): AsyncGenerator<string[][]>;
}

const DELIMITERS = [',', ';', '\t', '|'];
const LARGEST_TEXT = 4e9;
const LARGEST_XLSX = 100e6;
const LONGEST_ROW = 1e6;

export class NotText extends Error {
  /** The stretch of the file that could not be decoded. */
  bytes?: Uint8Array;
}

export async function* textOf({ path, blob, encoding = 'utf-8' }: TableFile): AsyncGenerator<string> {
  const bytes = /\.gz$/i.test(path) ? blob.stream().pipeThrough(new DecompressionStream('gzip')) : blob.stream();
  const decoder = new TextDecoder(encoding, { fatal: true });
  function decode(chunk?: Uint8Array): string {
    try {
      return decoder.decode(chunk, { stream: !!chunk });
    } catch (cause) {
      const remedy = 'Drop it again and choose its encoding, or save it as “CSV UTF-8”.';
      const error = new NotText(`The table is not ${decoder.encoding.toUpperCase()} text. ${remedy}`, { cause });
      throw Object.assign(error, { bytes: chunk });
    }
  }
  const reader = bytes.getReader();
  try {
    for (let read = 0; ;) {
      const { value } = await reader.read().catch((cause: unknown) => {
        throw new Error('The table is damaged or cut short.', { cause });
      });
      yield decode(value);
      if (!value) return;
      if (Math.max(blob.size, (read += value.length)) > LARGEST_TEXT)
        throw new Error(`The table is over the limit of ${LARGEST_TEXT / 1e9} GB.`);
    }
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

async function* separated(file: TableFile, delimiter: string): AsyncGenerator<string[][]> {
  let [rest, done] = ['', 0];
  function parse(text: string, isLast: boolean): string[][] {
    // A carriage return at the very end may be half of a pair.
    const lines = (rest + text).replace(isLast ? /\r\n?/g : /\r\n|\r(?!$)/g, '\n');
    const parser = new Papa.Parser({ delimiter, newline: '\n' });
    const { data, errors, meta } = parser.parse(lines, 0, !isLast) as Papa.ParseResult<string[]>;
    rest = lines.slice(meta.cursor);
    const open = isLast ? errors.find(({ code }) => code === 'MissingQuotes')?.row : undefined;
    if (open !== undefined || rest.length > LONGEST_ROW) {
      const row = done + (open ?? data.length) + 1;
      throw new BrokenRow(`Row ${row} of the table has a quotation mark that is never closed, or has no end.`);
    }
    done += data.length;
    return data;
  }
  for await (const text of textOf(file)) yield parse(text, false);
  yield parse('', true);
}

export class BrokenRow extends Error {}

async function sheetsOf({ blob }: TableFile): Promise<string[][][]> {
  if (blob.size > LARGEST_XLSX)
    throw new Error(`The xlsx file is over the limit of ${LARGEST_XLSX / 1e6} MB. Save it as CSV.`);
  const { default: readXlsx } = await import('read-excel-file/universal');
  // Numbers stay as they were written, since an id may have more digits than a float.
  const sheets = await readXlsx(blob, { parseNumber: String }).catch((cause: unknown) => {
    throw new Error('That is not an xlsx file, or it is damaged or has a password.', { cause });
  });
  const text = (cell: (typeof sheets)[0]['data'][0][0]) =>
    cell instanceof Date ? cell.toISOString().replace(/T00:00:00.000Z|\.000Z/, '') : String(cell ?? '');
  return sheets.map(({ data }) => data.map((row) => row.map(text)));
}

export async function readingsOf(file: TableFile): Promise<Reading[]> {
  if (!/\.xlsx$/i.test(file.path))
    return DELIMITERS.map((delimiter) => ({ delimiter, rows: () => separated(file, delimiter) }));
  return (await sheetsOf(file)).map((sheet) => ({
    delimiter: ',',
    async *rows() {
      yield await Promise.resolve(sheet);
    },
  }));
}
