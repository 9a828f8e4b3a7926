import { float16ToFloat32 } from 'npyjs';
import { viewOf } from '../bytes.ts';
import type { TiffPage } from './pages.ts';
import { FLOATING_POINT_PREDICTOR, HORIZONTAL_PREDICTOR } from './support.ts';

/** How many samples of a pixel lie side by side in a block. */
export const samplesInBlock = ({ planar, samples }: TiffPage): number => (planar ? 1 : samples);

/** Each row starts on a new byte. */
export const rowBytesOf = (page: TiffPage): number =>
  Math.ceil((page.blockWidth * samplesInBlock(page) * page.bits) / 8);

/** The smallest array that holds the page's samples exactly. */
export function sampleArray({ format, bits }: TiffPage, length: number) {
  if (format === 'unsigned' && bits <= 8) return new Uint8Array(length);
  if (format === 'unsigned' && bits <= 16) return new Uint16Array(length);
  if (bits <= (format === 'floating-point' ? 32 : 24)) return new Float32Array(length);
  return new Float64Array(length);
}

/** Each sample is stored as its difference from the pixel before. It is added byte by byte, to suit any depth. */
function undoHorizontalPredictor(row: Uint8Array, page: TiffPage): void {
  const size = page.bits / 8;
  const pixelBytes = size * samplesInBlock(page);
  for (let sample = pixelBytes; sample < row.length; sample += size) {
    let carry = 0;
    for (let byte = 0; byte < size; byte++) {
      const at = sample + (page.littleEndian ? byte : size - 1 - byte);
      const sum = row[at] + row[at - pixelBytes] + carry;
      row[at] = sum;
      carry = sum >>> 8;
    }
  }
}

/** TIFF Technical Note 3: a row holds the highest byte of every sample, then the next, all as differences. */
function undoFloatingPointPredictor(row: Uint8Array, page: TiffPage): void {
  const size = page.bits / 8;
  const stride = samplesInBlock(page);
  const count = row.length / size;
  const planes = row.slice();
  for (let at = stride; at < planes.length; at++) planes[at] += planes[at - stride];
  for (let sample = 0; sample < count; sample++) {
    for (let byte = 0; byte < size; byte++) {
      row[sample * size + size - 1 - byte] = planes[byte * count + sample];
    }
  }
}

/** Gives a row's sample by its number. */
type SampleReader = (index: number) => number;

function unsignedReader(row: Uint8Array, { bits, littleEndian }: TiffPage): SampleReader {
  if (bits === 8) return (index) => row[index];
  const view = viewOf(row);
  if (bits === 16) return (index) => view.getUint16(2 * index, littleEndian);
  if (bits === 32) return (index) => view.getUint32(4 * index, littleEndian);
  if (bits === 64) return (index) => Number(view.getBigUint64(8 * index, littleEndian));
  if (bits === 24 && littleEndian) return (index) => view.getUint16(3 * index, true) + 65_536 * row[3 * index + 2];
  // The other depths are packed from the highest bit on, whatever the byte order.
  return (index) => {
    let value = 0;
    for (let bit = index * bits; bit < (index + 1) * bits; bit++) {
      value = 2 * value + ((row[bit >>> 3] >>> (7 - (bit & 7))) & 1);
    }
    return value;
  };
}

/** Undoes the predictor in place, and gives the row's samples. */
export function readRow(row: Uint8Array, page: TiffPage): SampleReader {
  const { format, bits, littleEndian, predictor } = page;
  if (predictor === HORIZONTAL_PREDICTOR) undoHorizontalPredictor(row, page);
  if (predictor === FLOATING_POINT_PREDICTOR) undoFloatingPointPredictor(row, page);
  const unsigned = unsignedReader(row, page);
  if (format === 'unsigned') return unsigned;
  const view = viewOf(row);
  if (format === 'floating-point') {
    if (bits === 16) return (index) => float16ToFloat32(unsigned(index));
    if (bits === 32) return (index) => view.getFloat32(4 * index, littleEndian);
    return (index) => view.getFloat64(8 * index, littleEndian);
  }
  if (bits === 64) return (index) => Number(view.getBigInt64(8 * index, littleEndian));
  return (index) => {
    const value = unsigned(index);
    return value < 2 ** (bits - 1) ? value : value - 2 ** bits;
  };
}
