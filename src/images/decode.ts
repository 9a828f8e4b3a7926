import { once } from 'es-toolkit';
import { compose, invert, type Affine } from '../math/affine.ts';
import { boxToPhoto, sizeOf, type Box } from '../math/box.ts';
import type { Header } from './header.ts';
import type { Pixels } from './pixels.ts';
import { refuse } from './refusal.ts';

export interface Inspection {
  width: number;
  height: number;
  thumbnail?: Uint8Array<ArrayBuffer>;
  preview?: Uint8Array<ArrayBuffer>;
}

const THUMBNAIL_SIDE = 384;
/** Below this a second copy would save too little. */
const OWN_THUMBNAIL_SIDE = 512;
const PREVIEW_SIDE = 2048;
const OWN_PREVIEW_SIDE = 2560;

/** The side of the canvas that all small images are read from. Resizing one takes longer than decoding such an image. */
const SMALL_CANVAS_SIDE = 512;

const newContext = (side: number) => new OffscreenCanvas(side, side).getContext('2d', { willReadFrequently: true })!;
const resizedContext = once(() => newContext(1));
const smallContext = once(() => newContext(SMALL_CANVAS_SIDE));

function contextOfSize(width: number, height: number): OffscreenCanvasRenderingContext2D {
  Object.assign(resizedContext().canvas, { width, height });
  return resizedContext();
}

/** Draws on white, which flattens transparency. The canvases are shared, so read one before the next `await`. */
function draw(
  source: ImageBitmap | OffscreenCanvas,
  width: number,
  height: number,
  transform: Affine = [width / source.width, 0, 0, height / source.height, 0, 0],
  context = contextOfSize(width, height),
): OffscreenCanvasRenderingContext2D {
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = 'high';
  context.setTransform(...transform);
  context.drawImage(source, 0, 0);
  context.resetTransform();
  return context;
}

async function withBitmap<T>(file: Blob, use: (bitmap: ImageBitmap) => T | Promise<T>): Promise<T> {
  const bitmap = await createImageBitmap(file, { imageOrientation: 'from-image' }).catch(refuse);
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
    const context = Math.max(width, height) <= SMALL_CANVAS_SIDE ? smallContext() : undefined;
    return draw(bitmap, width, height, undefined, context).getImageData(0, 0, width, height);
  });
}

/** The whole image with its alpha, for one that is only a part of another file. */
export function decodeUnflattened(file: Blob): Promise<ImageData> {
  return withBitmap(file, (bitmap) => {
    const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d', { willReadFrequently: true })!;
    pen.drawImage(bitmap, 0, 0);
    return pen.getImageData(0, 0, bitmap.width, bitmap.height);
  });
}

/** Takes bytes directly. A Blob costs a round trip to another process, ten times what a small image takes to decode. */
async function inspectSmall(data: Uint8Array, type: string): Promise<Inspection> {
  const decoder = new ImageDecoder({ data, type });
  try {
    const { image } = await decoder.decode().catch(refuse);
    const size = { width: image.displayWidth, height: image.displayHeight };
    image.close();
    return size;
  } finally {
    decoder.close();
  }
}

/** Proves that the file decodes, and makes a thumbnail, and if asked a preview, where it needs them. */
export function inspect(bytes: Uint8Array<ArrayBuffer>, header: Header, previews = false): Promise<Inspection> {
  const small = Math.max(header.width, header.height) <= OWN_THUMBNAIL_SIDE;
  if (small && 'ImageDecoder' in globalThis) return inspectSmall(bytes, header.type);
  return withBitmap(new Blob([bytes]), async (bitmap) => {
    const { width, height } = bitmap;
    if (small) return { width, height };
    const longer = Math.max(width, height);
    async function shrunk(side: number) {
      const { canvas } = draw(bitmap, Math.ceil((width * side) / longer), Math.ceil((height * side) / longer));
      const jpeg = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 });
      return new Uint8Array(await jpeg.arrayBuffer());
    }
    const preview = previews && longer > OWN_PREVIEW_SIDE ? await shrunk(PREVIEW_SIDE) : undefined;
    return { width, height, thumbnail: await shrunk(THUMBNAIL_SIDE), preview };
  });
}

/** A JPEG of the box, upright and no larger than it is or than `side`, from an image that `covers` a part of the photo. */
export function cutOut(file: Blob, covers: Box, box: Box, side = Infinity, quality = 0.93): Promise<Blob> {
  return withBitmap(file, (bitmap) => {
    const { width: across, height: down } = sizeOf(box);
    const scale = Math.min(bitmap.width / sizeOf(covers).width, side / Math.max(across, down));
    const size = { width: Math.max(1, Math.round(scale * across)), height: Math.max(1, Math.round(scale * down)) };
    const transform = compose(invert(boxToPhoto(box, size)), boxToPhoto(covers, bitmap));
    return draw(bitmap, size.width, size.height, transform).canvas.convertToBlob({ type: 'image/jpeg', quality });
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
