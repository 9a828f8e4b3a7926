import { textAt, viewOf, type Bytes } from './bytes.ts';
import { directoriesOf } from './tiff/directory.ts';

/** EXIF's orientation of an image that is stored upright. The others are 2 to 8. */
export const UPRIGHT = 1;

interface Chunk {
  start: number;
  end: number;
  content: Uint8Array;
}

/** Both formats are a row of chunks, each with a name and a length in its first 8 bytes. */
function exifChunk(bytes: Uint8Array, type: string): Chunk | undefined {
  const isPng = type === 'image/png';
  if (!isPng && type !== 'image/webp') return;
  const view = viewOf(bytes);
  let start = isPng ? 8 : 12;
  while (start + 8 <= bytes.length) {
    const name = textAt(bytes, isPng ? start + 4 : start, 4);
    const length = isPng ? view.getUint32(start) : view.getUint32(start + 4, true);
    // PNG ends a chunk with a checksum, and WebP pads it to an even length.
    const end = start + 8 + length + (isPng ? 4 : length % 2);
    if (name.toLowerCase() === 'exif') return { start, end, content: bytes.subarray(start + 8, start + 8 + length) };
    start = end;
  }
}

/** The orientation in the EXIF chunk of a PNG or WebP file. */
export function chunkOrientation(bytes: Uint8Array, type: string): number {
  const content = exifChunk(bytes, type)?.content;
  if (!content) return UPRIGHT;
  try {
    // Some writers keep the prefix that EXIF has in a JPEG.
    const [directory] = directoriesOf(textAt(content, 0, 4) === 'Exif' ? content.subarray(6) : content);
    return directory.number('Orientation') ?? UPRIGHT;
  } catch {
    // Damaged EXIF does no harm to the pixels.
    return UPRIGHT;
  }
}

/** Browsers differ in which EXIF chunks they obey. Without the chunk, all give the pixels as they are stored. */
export function withoutExifChunk(bytes: Bytes, type: string): Blob {
  const chunk = exifChunk(bytes, type);
  if (!chunk) return new Blob([bytes]);
  if (type === 'image/png') return new Blob([bytes.subarray(0, chunk.start), bytes.subarray(chunk.end)]);
  // WebP states the file's length, so its chunk stays, under a name that means nothing.
  return new Blob([bytes.subarray(0, chunk.start), 'JUNK', bytes.subarray(chunk.start + 4)]);
}
