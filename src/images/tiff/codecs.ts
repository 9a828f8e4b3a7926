import { Decompress } from 'fzstd';
import { Inflate } from 'pako';
import type { Bytes } from '../bytes.ts';
import { decodeUnflattened } from '../decode.ts';
import { checkJpeg, jpegSegments } from '../jpeg.ts';
import { decodeFax } from './fax.ts';
import { decodeLzw } from './lzw.ts';
import type { TiffPage } from './pages.ts';
import { rowBytesOf, samplesInBlock } from './samples.ts';

const REVERSED = Uint8Array.from({ length: 256 }, (_, byte) => {
  const bits = Array.from(byte.toString(2).padStart(8, '0'));
  return parseInt(bits.reverse().join(''), 2);
});

const reverseBits = (bytes: Uint8Array): Bytes => bytes.map((byte) => REVERSED[byte]);

/** Gathers what a decoder emits. More than `most` throws, so that a small file cannot fill the memory. */
function gather(most: number, decode: (emit: (part: Uint8Array) => void) => void): Uint8Array {
  const output = new Uint8Array(most);
  let written = 0;
  decode((part) => {
    output.set(part, written);
    written += part.length;
  });
  return output.subarray(0, written);
}

function inflate(input: Uint8Array, most: number): Uint8Array {
  return gather(most, (emit) => {
    const inflater = new Inflate();
    inflater.onData = (part) => emit(part as Uint8Array);
    inflater.push(input, true);
    if (inflater.err) throw new RangeError(inflater.msg);
  });
}

/** TIFF 6.0, section 9. */
function unpackBits(input: Uint8Array, size: number): Uint8Array {
  const output = new Uint8Array(size);
  let written = 0;
  let at = 0;
  while (at + 1 < input.length && written < size) {
    const control = input[at];
    at++;
    if (control < 128) {
      const literal = input.subarray(at, at + control + 1);
      output.set(literal, written);
      written += literal.length;
      at += literal.length;
    } else if (control > 128) {
      output.fill(input[at], written, written + 257 - control);
      written += 257 - control;
      at++;
    }
  }
  return output.subarray(0, written);
}

/** A JPEG file from a block and the tables that all blocks share. */
function wholeJpeg(input: Uint8Array, { jpegTables = [], photometric }: TiffPage): Blob {
  checkJpeg(input);
  // The TIFF's tags say what the colours are. An Adobe segment tells the browser, in place of the block's own.
  const isApplication = (marker: number) => marker >= 0xe0 && marker <= 0xef;
  const transform = photometric === 'YCbCr' ? 1 : 0;
  const adobe = Uint8Array.of(0xff, 0xee, 0, 14, ...new TextEncoder().encode('Adobe'), 0, 100, 0, 0, 0, 0, transform);
  const segments = [...jpegSegments(Uint8Array.from(jpegTables)), ...jpegSegments(input)]
    .filter(({ marker }) => !isApplication(marker))
    .map(({ segment }) => segment as Bytes);
  return new Blob([Uint8Array.of(0xff, 0xd8), adobe, ...segments]);
}

async function decodeInBrowser(file: Blob, page: TiffPage): Promise<Uint8Array> {
  const { width, height, data } = await decodeUnflattened(file);
  if (width !== page.blockWidth) throw new RangeError('A block has another width than the tags say');
  const samples = samplesInBlock(page);
  const output = new Uint8Array(width * height * samples);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let sample = 0; sample < samples; sample++) output[pixel * samples + sample] = data[4 * pixel + sample];
  }
  return output;
}

/** The bytes of a strip or tile, of which the first `rows` are wanted. The caller checks that enough came out. */
export async function decompress(stored: Bytes, page: TiffPage, rows: number): Promise<Uint8Array> {
  // As in libtiff, FillOrder does not apply to JPEG.
  const input = page.reversedBits && page.compression !== 'JPEG' ? reverseBits(stored) : stored;
  const most = rowBytesOf(page) * page.blockHeight;
  switch (page.compression) {
    case 'none':
      return input;
    case 'LZW':
      return decodeLzw(input, rowBytesOf(page) * rows);
    case 'Deflate':
      return inflate(input, most);
    case 'Zstandard':
      return gather(most, (emit) => void new Decompress(emit).push(input, true));
    case 'PackBits':
      return unpackBits(input, most);
    case 'CCITT RLE':
    case 'CCITT Group 3':
    case 'CCITT Group 4':
      return decodeFax(input, page, rows);
    case 'JPEG':
      return decodeInBrowser(wholeJpeg(input, page), page);
    case 'WebP':
      return decodeInBrowser(new Blob([input]), page);
  }
}
