import { BLACK_RUNS, MODES, WHITE_RUNS } from './fax-codes.ts';
import type { TiffPage } from './pages.ts';

const LONGEST_CODE = 13;
const END_OF_LINE_ZEROS = 11;
/** Runs of this length or more are make-up codes, and another code follows. */
const SHORTEST_MAKE_UP = 64;

class BitReader {
  private position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  bit(): number {
    if (this.position >= 8 * this.bytes.length) throw new RangeError('The fax data ends early');
    const bit = (this.bytes[this.position >>> 3] >>> (7 - (this.position & 7))) & 1;
    this.position++;
    return bit;
  }

  code<Meaning>(table: Map<number, Meaning>): Meaning {
    let code = 1;
    for (let length = 1; length <= LONGEST_CODE; length++) {
      code = 2 * code + this.bit();
      const meaning = table.get(code);
      if (meaning !== undefined) return meaning;
    }
    throw new RangeError('Not a fax code');
  }

  run(black: boolean): number {
    let total = 0;
    for (;;) {
      const part = this.code(black ? BLACK_RUNS : WHITE_RUNS);
      total += part;
      if (part < SHORTEST_MAKE_UP) return total;
    }
  }

  skipEndOfLine(): void {
    const start = this.position;
    let zeros = 0;
    while (this.bit() === 0) zeros++;
    if (zeros < END_OF_LINE_ZEROS) this.position = start;
  }

  skipToByte(): void {
    this.position = 8 * Math.ceil(this.position / 8);
  }
}

/** A row is its changing elements: the columns where the colour changes, starting from white, and then the width. */
type Changes = number[];

const isBlackAfter = (changes: Changes) => changes.length % 2 === 1;

function oneDimensionalRow(reader: BitReader, width: number): Changes {
  const changes: Changes = [];
  let column = 0;
  while (column < width) {
    column += reader.run(isBlackAfter(changes));
    changes.push(column);
  }
  if (column > width) throw new RangeError('A fax row is too long');
  return changes;
}

/** Coded against the row above. The names a0, b1 and b2 are those of ITU-T T.4, section 4.2. */
function twoDimensionalRow(reader: BitReader, width: number, above: Changes): Changes {
  const changes: Changes = [];
  let a0 = -1;
  let passed = 0;
  while (a0 < width) {
    while (above[passed] <= a0) passed++;
    // b1 is the next change above that is to the opposite colour.
    const next = passed + ((passed + changes.length) % 2);
    const b1 = above[next] ?? width;
    const b2 = above[next + 1] ?? width;
    const start = Math.max(a0, 0);
    const mode = reader.code(MODES);
    if (mode === 'pass') {
      a0 = b2;
    } else if (mode === 'horizontal') {
      const a1 = start + reader.run(isBlackAfter(changes));
      a0 = a1 + reader.run(!isBlackAfter(changes));
      changes.push(a1, a0);
    } else {
      a0 = b1 + mode;
      changes.push(a0);
    }
    if (a0 < start || a0 > width) throw new RangeError('A fax row does not fit');
  }
  return [...changes, width];
}

/** CCITT RLE, Group 3 and Group 4, as rows of bits that are 1 in the black runs. */
export function decodeFax(input: Uint8Array, page: TiffPage, rows: number): Uint8Array {
  const { compression, blockWidth: width, t4Options = 0 } = page;
  const reader = new BitReader(input);
  const rowBytes = Math.ceil(width / 8);
  const output = new Uint8Array(rows * rowBytes);
  let changes: Changes = [];
  for (let row = 0; row < rows; row++) {
    let twoDimensional = compression === 'CCITT Group 4';
    if (compression === 'CCITT RLE') reader.skipToByte();
    if (compression === 'CCITT Group 3') {
      reader.skipEndOfLine();
      // Where both codings are allowed, a bit before each row says which it has.
      if (t4Options % 2 === 1) twoDimensional = reader.bit() === 0;
    }
    changes = twoDimensional ? twoDimensionalRow(reader, width, changes) : oneDimensionalRow(reader, width);
    for (let i = 0; i + 1 < changes.length; i += 2) {
      for (let x = changes[i]; x < changes[i + 1]; x++) output[row * rowBytes + (x >>> 3)] |= 0x80 >>> (x & 7);
    }
  }
  return output;
}
