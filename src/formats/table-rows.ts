import Papa from 'papaparse';
import { decoderFor, markedEncoding } from './encodings.ts';
import { chunksOf } from './streams.ts';

/** The column by which a table's rows find their images. */
export type Join = 'id' | 'file';

/** The ending of `path` says whether it is xlsx or gzipped. Text is UTF-8 unless its mark or the person says otherwise. */
export interface TableFile {
  path: string;
  blob: Blob;
  encoding?: string;
  /** Written for programs, so a leading apostrophe is part of its cell. */
  verbatim?: boolean;
  /** Set if the person chose it. */
  join?: Join;
}

/** One way of reading a file as rows of cells: a separator, or a sheet. A sheet's rows have holes for empty cells. */
export interface Reading {
  delimiter: string;
  sheet?: string;
  rows(): AsyncGenerator<string[][]>;
}

const DELIMITERS = [',', ';', '\t', '|'];
const LARGEST_TEXT = 4e9;
const LONGEST_ROW = 1e6;

export class NotText extends Error {
  constructor(
    encoding: string,
    /** The stretch of the file that could not be decoded. */
    readonly bytes: Uint8Array = new Uint8Array(),
  ) {
    const remedy = 'Drop it again and choose its encoding, or save it as “CSV UTF-8”.';
    super(`The table is not ${encoding.toUpperCase()} text. ${remedy}`);
  }
}

export class BrokenRow extends Error {}

async function* bytesOf({ path, blob }: TableFile): AsyncGenerator<Uint8Array> {
  try {
    yield* chunksOf(/\.gz$/i.test(path) ? blob.stream().pipeThrough(new DecompressionStream('gzip')) : blob.stream());
  } catch (cause) {
    throw new Error('The table is damaged or cut short.', { cause });
  }
}

export async function* textOf(file: TableFile): AsyncGenerator<string> {
  let decoder = decoderFor(file.encoding, { fatal: true });
  function decode(chunk?: Uint8Array): string {
    try {
      return decoder.decode(chunk, { stream: !!chunk });
    } catch {
      throw new NotText(decoder.encoding, chunk);
    }
  }
  let read = 0;
  for await (const chunk of bytesOf(file)) {
    if (Math.max(file.blob.size, read + chunk.length) > LARGEST_TEXT)
      throw new Error(`The table is over the limit of ${LARGEST_TEXT / 1e9} GB.`);
    if (read === 0) decoder = decoderFor(file.encoding ?? markedEncoding(chunk), { fatal: true });
    const text = decode(chunk);
    // UTF-16 with no byte-order mark passes for UTF-8, with a NUL beside each letter.
    if (read === 0 && text.slice(0, 2).includes('\0')) throw new NotText(decoder.encoding, chunk);
    read += chunk.length;
    yield text;
  }
  yield decode();
}

async function* separated(file: TableFile, delimiter: string): AsyncGenerator<string[][]> {
  let unfinished = '';
  let rowCount = 0;
  /** The whole rows come before any complaint, so that a header is found above a broken row. */
  function* parse(text: string, isLast: boolean): Generator<string[][]> {
    // A carriage return at the very end may be half of a pair.
    const lines = (unfinished + text).replace(isLast ? /\r\n?/g : /\r\n|\r(?!$)/g, '\n');
    const parser = new Papa.Parser({ delimiter, newline: '\n' });
    const { data, errors, meta } = parser.parse(lines, 0, !isLast) as Papa.ParseResult<string[]>;
    const unclosed = isLast ? errors.find(({ code }) => code === 'MissingQuotes')?.row : undefined;
    const rows = data.slice(0, unclosed);
    unfinished = lines.slice(meta.cursor);
    rowCount += rows.length;
    yield rows;

    const row = `Row ${rowCount + 1} of the table`;
    const isTooLong = unfinished.length > LONGEST_ROW;
    if (unclosed !== undefined || (isTooLong && unfinished.includes('"')))
      throw new BrokenRow(`${row} has a quotation mark that is never closed, or has no end.`);
    if (isTooLong) throw new BrokenRow(`${row} is longer than the limit of a million characters.`);
  }
  for await (const text of textOf(file)) yield* parse(text, false);
  yield* parse('', true);
}

export const isXlsx = (path: string): boolean => /\.xlsx$/i.test(path);

export async function readingsOf(file: TableFile): Promise<Reading[]> {
  if (!isXlsx(file.path)) return DELIMITERS.map((delimiter) => ({ delimiter, rows: () => separated(file, delimiter) }));
  const { openXlsx } = await import('./xlsx.ts');
  return (await openXlsx(file.blob)).map(({ name, rows }) => ({ delimiter: ',', sheet: name, rows }));
}
