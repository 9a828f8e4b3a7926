import { unsupported } from '../refusal.ts';

const CLEAR = 256;
const END = 257;
const FIRST_FREE = 258;
const TABLE_SIZE = 4096;

// Every string of the table has been written to the output before, so it is kept as a place there.
const starts = new Uint32Array(TABLE_SIZE);
const lengths = new Uint32Array(TABLE_SIZE);

/** TIFF 6.0, section 13. Gives at most `size` bytes, and throws on a code that the table cannot hold yet. */
export function decodeLzw(input: Uint8Array, size: number): Uint8Array {
  if (input[0] === 0 && input[1] % 2 === 1) throw unsupported('TIFF with old-style LZW compression');
  const output = new Uint8Array(size);
  let written = 0;
  let free = FIRST_FREE;
  let width = 9;
  let bit = 0;
  while (written < size && bit + width <= 8 * input.length) {
    const byte = bit >>> 3;
    const window = (input[byte] << 16) | (input[byte + 1] << 8) | input[byte + 2];
    const code = (window >>> (24 - width - (bit & 7))) & ((1 << width) - 1);
    bit += width;
    if (code === END) break;
    if (code === CLEAR) {
      free = FIRST_FREE;
      width = 9;
      continue;
    }
    if (code >= free) throw new RangeError('An LZW code is not in the table');

    const length = code < CLEAR ? 1 : lengths[code];
    if (code < CLEAR) output[written] = code;
    // Byte by byte, since the newest string ends with the first byte that is written here.
    else for (let i = 0; i < length; i++) output[written + i] = output[starts[code] + i];
    if (free < TABLE_SIZE) {
      starts[free] = written;
      lengths[free] = length + 1;
      free++;
      if (free === 1 << width && width < 12) width++;
    }
    written += length;
  }
  return output.subarray(0, written);
}
