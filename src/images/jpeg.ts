import { unsupported } from './refusal.ts';

const START_OF_SCAN = 0xda;
const END_OF_IMAGE = 0xd9;
/** Baseline, extended and progressive frames with Huffman coding, which every browser reads. */
const USUAL_FRAMES = [0xc0, 0xc1, 0xc2];
const OTHER_FRAMES = {
  'Lossless JPEG': [0xc3, 0xcb],
  'Hierarchical JPEG': [0xc5, 0xc6, 0xc7, 0xcd, 0xce, 0xcf, 0xde],
  'Arithmetic-coded JPEG': [0xc9, 0xca],
  'JPEG-LS': [0xf7],
};

/** A JPEG's segments with their markers. The last runs from the first scan to the end of the file. */
export function* jpegSegments(bytes: Uint8Array): Generator<{ marker: number; segment: Uint8Array }> {
  let at = 2;
  while (bytes[at] === 0xff && bytes[at + 1] !== END_OF_IMAGE) {
    const marker = bytes[at + 1];
    // A marker may be padded with more of its first byte.
    if (marker === 0xff) {
      at++;
      continue;
    }
    const end = marker === START_OF_SCAN ? bytes.length : at + 2 + 256 * bytes[at + 2] + bytes[at + 3];
    yield { marker, segment: bytes.subarray(at, end) };
    at = end;
  }
}

/** Names the kinds of JPEG that browsers would call damaged, or would not all read. */
export function checkJpeg(bytes: Uint8Array): void {
  for (const { marker, segment } of jpegSegments(bytes)) {
    for (const [name, markers] of Object.entries(OTHER_FRAMES)) {
      if (markers.includes(marker)) throw unsupported(name);
    }
    const precision = segment[4];
    if (USUAL_FRAMES.includes(marker) && precision > 8) throw unsupported(`${precision}-bit JPEG`);
  }
}
