import { max, min } from 'd3-array';
import type { Bytes } from '../bytes.ts';
import { asRefusal, checkSize, Refusal, unsupported } from '../refusal.ts';
import { directoriesOf, type Directory } from './directory.ts';
import { encodingOf, type Encoding } from './support.ts';

/** All that decoding one page takes, as plain data for a worker. A block is a strip or a tile. */
export interface TiffPage extends Encoding {
  width: number;
  height: number;
  deep: boolean;
  littleEndian: boolean;
  /** The bits of each stored byte run from the lowest to the highest. */
  reversedBits: boolean;
  blockWidth: number;
  blockHeight: number;
  offsets: number[];
  lengths: number[];
  orientation?: number;
  t4Options?: number;
  colourMap?: number[];
  jpegTables?: number[];
  lumaCoefficients?: number[];
  referenceBlackWhite?: number[];
}

/** The bits of NewSubfileType that mark a reduced-resolution copy and a transparency mask. */
const PREVIEW_OR_MASK = 0b101;
const OLD_PREVIEW = 2;
const MASK_PHOTOMETRIC = 4;
const LARGEST_DECODED_BYTES = 1.2e9;

function isPreviewOrMask(directory: Directory): boolean {
  return (
    ((directory.number('NewSubfileType') ?? 0) & PREVIEW_OR_MASK) !== 0 ||
    directory.number('SubfileType') === OLD_PREVIEW ||
    directory.number('PhotometricInterpretation') === MASK_PHOTOMETRIC
  );
}

function pageOf(directory: Directory, fileLength: number): TiffPage {
  const width = directory.number('ImageWidth') ?? 0;
  const height = directory.number('ImageLength') ?? 0;
  checkSize(width, height);
  const encoding = encodingOf(directory);
  const { photometric, format, bits, samples, planar, compression } = encoding;
  const blockWidth = directory.number('TileWidth') ?? width;
  const blockHeight = directory.number('TileLength') ?? Math.min(height, directory.number('RowsPerStrip') || height);
  const pixels = Math.max(width * height, blockWidth * blockHeight);
  if (pixels * samples * Math.ceil(bits / 8) > LARGEST_DECODED_BYTES) {
    throw new Refusal(`Its pixels are over the limit of ${LARGEST_DECODED_BYTES / 1e9} GB once unpacked`);
  }

  const blocks = Math.ceil(width / blockWidth) * Math.ceil(height / blockHeight) * (planar ? samples : 1);
  const offsets = (directory.numbers('TileOffsets') ?? directory.numbers('StripOffsets') ?? []).slice(0, blocks);
  const stated = directory.numbers('TileByteCounts') ?? directory.numbers('StripByteCounts');
  // Some cameras leave out the lengths of uncompressed strips.
  const lengths = stated ?? (compression === 'none' ? offsets.map((offset) => fileLength - offset) : []);
  const isWhole = offsets.every((offset, i) => offset > 0 && lengths[i] > 0 && offset + lengths[i] <= fileLength);
  if (!(blocks > 0) || offsets.length < blocks || !isWhole) throw new RangeError('Some pixels are not in the file');

  return {
    ...encoding,
    width,
    height,
    deep: photometric !== 'palette' && photometric !== 'CMYK' && (bits > 8 || format !== 'unsigned'),
    littleEndian: directory.littleEndian,
    reversedBits: directory.number('FillOrder') === 2,
    blockWidth,
    blockHeight,
    offsets,
    lengths,
    orientation: directory.number('Orientation'),
    t4Options: directory.number('T4Options'),
    colourMap: photometric === 'palette' ? directory.numbers('ColorMap') : undefined,
    jpegTables: directory.numbers('JPEGTables'),
    lumaCoefficients: directory.numbers('YCbCrCoefficients'),
    referenceBlackWhite: directory.numbers('ReferenceBlackWhite'),
  };
}

/** ImageJ may store a whole stack behind one directory, and give the number of its images only in words. */
function imageJCount(directory: Directory): number {
  const description = new TextDecoder().decode(Uint8Array.from(directory.numbers('ImageDescription') ?? []));
  return Number(description.match(/^ImageJ=.*\nimages=(\d+)/)?.[1] ?? 1);
}

/** Each full-size page, or why it cannot be read. There is always at least one of either. */
export function tiffPages(bytes: Uint8Array): (TiffPage | Refusal)[] {
  const pages: (TiffPage | Refusal)[] = [];
  let promised = 1;
  try {
    for (const directory of directoriesOf(bytes)) {
      if (isPreviewOrMask(directory)) continue;
      try {
        if (pages.length === 0) promised = imageJCount(directory);
        pages.push(pageOf(directory, bytes.length));
      } catch (error) {
        pages.push(asRefusal(error));
      }
    }
  } catch (cause) {
    return [...pages, new Refusal('The file is damaged or cut short, so any further pages are lost too', { cause })];
  }
  if (pages.length === 0) return [new Refusal('The TIFF has no full-size page. A preview or a mask is not imported')];
  // ImageJ's count also stays behind when a tool copies one page out of a stack, but then the file is too short.
  const [first] = pages;
  if (pages.length === 1 && promised > 1 && !(first instanceof Refusal)) {
    const stackBytes = (promised * first.width * first.height * first.bits) / 8;
    if (bytes.length >= stackBytes) return [unsupported(`An ImageJ stack of ${promised} images in one TIFF page`)];
  }
  return pages;
}

/** The part of a file that one page needs, so that a stack is not copied to a worker once for each of its pages. */
export function isolatePage(bytes: Bytes, page: TiffPage): { bytes: Bytes; tiff: TiffPage } {
  const start = min(page.offsets)!;
  const end = max(page.offsets, (offset, i) => offset + page.lengths[i])!;
  return { bytes: bytes.slice(start, end), tiff: { ...page, offsets: page.offsets.map((offset) => offset - start) } };
}
