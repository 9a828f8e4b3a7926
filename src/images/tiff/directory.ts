import { textAt, viewOf } from '../bytes.ts';

/** The tags that bear on pixels, by their names in TIFF 6.0. */
const TAGS = {
  NewSubfileType: 254,
  SubfileType: 255,
  ImageWidth: 256,
  ImageLength: 257,
  BitsPerSample: 258,
  Compression: 259,
  PhotometricInterpretation: 262,
  FillOrder: 266,
  ImageDescription: 270,
  StripOffsets: 273,
  Orientation: 274,
  SamplesPerPixel: 277,
  RowsPerStrip: 278,
  StripByteCounts: 279,
  PlanarConfiguration: 284,
  T4Options: 292,
  Predictor: 317,
  ColorMap: 320,
  TileWidth: 322,
  TileLength: 323,
  TileOffsets: 324,
  TileByteCounts: 325,
  InkSet: 332,
  ExtraSamples: 338,
  SampleFormat: 339,
  JPEGTables: 347,
  YCbCrCoefficients: 529,
  YCbCrSubSampling: 530,
  ReferenceBlackWhite: 532,
  ImageDepth: 32997,
};
type Tag = keyof typeof TAGS;

/** The bytes that one value takes, by the number of its field type. */
const FIELD_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
const RATIONAL = 5;
const BIG_TIFF = 43;

export const isTiff = (bytes: Uint8Array): boolean =>
  ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].includes(textAt(bytes, 0, 4));

/** An image file directory (IFD): the tags of one page. */
export interface Directory {
  littleEndian: boolean;
  numbers(tag: Tag): number[] | undefined;
  number(tag: Tag): number | undefined;
}

/** The directories of a TIFF or BigTIFF, in order. Throws on reaching one that is damaged. */
export function* directoriesOf(bytes: Uint8Array): Generator<Directory> {
  const view = viewOf(bytes);
  const littleEndian = textAt(bytes, 0, 2) === 'II';

  function unsigned(at: number, size: number): number {
    if (size === 1) return view.getUint8(at);
    if (size === 2) return view.getUint16(at, littleEndian);
    if (size === 4) return view.getUint32(at, littleEndian);
    return Number(view.getBigUint64(at, littleEndian));
  }

  const isBig = unsigned(2, 2) === BIG_TIFF;
  const offsetBytes = isBig ? 8 : 4;
  const countBytes = isBig ? 8 : 2;
  const entryBytes = 4 + 2 * offsetBytes;

  function valuesOf(entry: number): number[] {
    const type = unsigned(entry + 2, 2);
    const count = unsigned(entry + 4, offsetBytes);
    const size = FIELD_BYTES[type];
    if (!size || count * size > bytes.length) throw new RangeError('A tag is damaged');
    // Values that fit take the place of their offset.
    const field = entry + 4 + offsetBytes;
    const start = count * size <= offsetBytes ? field : unsigned(field, offsetBytes);
    return Array.from({ length: count }, (_, i) => {
      const at = start + i * size;
      return type === RATIONAL ? unsigned(at, 4) / unsigned(at + 4, 4) : unsigned(at, size);
    });
  }

  const visited = new Set<number>();
  let start = unsigned(offsetBytes, offsetBytes);
  while (start !== 0 && !visited.has(start)) {
    visited.add(start);
    const end = start + countBytes + unsigned(start, countBytes) * entryBytes;
    const entries = new Map<number, number>();
    for (let entry = start + countBytes; entry < end; entry += entryBytes) entries.set(unsigned(entry, 2), entry);
    const numbers = (tag: Tag) => {
      const entry = entries.get(TAGS[tag]);
      return entry === undefined ? undefined : valuesOf(entry);
    };
    yield { littleEndian, numbers, number: (tag) => numbers(tag)?.[0] };
    start = unsigned(end, offsetBytes);
  }
}
