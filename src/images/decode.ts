import type { Header } from './header.ts';
import type { Pixels } from './pixels.ts';

export interface Inspection {
  width: number;
  height: number;
  thumbnail?: Uint8Array<ArrayBuffer>;
}

const THUMBNAIL_SIDE = 384;
/** Below this a second copy would save too little. */
const OWN_THUMBNAIL_SIDE = 512;

let context: OffscreenCanvasRenderingContext2D | undefined;

/** Draws on white, which flattens transparency. The canvas is shared, so read it before the next `await`. */
function draw(source: CanvasImageSource, width: number, height: number): OffscreenCanvasRenderingContext2D {
  context ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })!;
  Object.assign(context.canvas, { width, height });
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(source, 0, 0, width, height);
  return context;
}

function damaged(cause: unknown): never {
  throw new Error('The image is damaged or cut short', { cause });
}

async function withBitmap<T>(file: Blob, use: (bitmap: ImageBitmap) => T | Promise<T>): Promise<T> {
  const bitmap = await createImageBitmap(file, { imageOrientation: 'from-image' }).catch(damaged);
  try {
    return await use(bitmap);
  } finally {
    bitmap.close();
  }
}

/** The whole image, upright by its EXIF. */
export function decode(file: Blob): Promise<Pixels> {
  return withBitmap(file, (bitmap) => {
    const { width, height } = bitmap;
    return draw(bitmap, width, height).getImageData(0, 0, width, height);
  });
}

/** Takes bytes directly. A Blob costs a round trip to another process, ten times what a small image takes to decode. */
async function inspectSmall(data: Uint8Array, type: string): Promise<Inspection> {
  const decoder = new ImageDecoder({ data, type });
  try {
    const { image } = await decoder.decode().catch(damaged);
    const size = { width: image.displayWidth, height: image.displayHeight };
    image.close();
    return size;
  } finally {
    decoder.close();
  }
}

/** Proves that the file decodes, and makes a thumbnail if it needs one. */
export function inspect(bytes: Uint8Array<ArrayBuffer>, header: Header): Promise<Inspection> {
  const small = Math.max(header.width, header.height) <= OWN_THUMBNAIL_SIDE;
  if (small && 'ImageDecoder' in globalThis) return inspectSmall(bytes, header.type);
  return withBitmap(new Blob([bytes]), async (bitmap) => {
    const { width, height } = bitmap;
    if (small) return { width, height };
    const scale = THUMBNAIL_SIDE / Math.max(width, height);
    const { canvas } = draw(bitmap, Math.ceil(width * scale), Math.ceil(height * scale));
    const thumbnail = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 });
    return { width, height, thumbnail: new Uint8Array(await thumbnail.arrayBuffer()) };
  });
}

/** Anti-fingerprinting settings scramble what a page reads from a canvas, which would give meaningless features. */
export function canvasIsFaithful(): boolean {
  const side = 32;
  const known = Uint8ClampedArray.from({ length: 4 * side * side }, (_, i) => (i % 4 === 3 ? 255 : (i * 37) % 256));
  const source = new OffscreenCanvas(side, side);
  source.getContext('2d')!.putImageData(new ImageData(known, side), 0, 0);
  // Brave flips only the lowest bit, which does no harm.
  return draw(source, side, side)
    .getImageData(0, 0, side, side)
    .data.every((value, i) => Math.abs(value - known[i]) <= 1);
}
