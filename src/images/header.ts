import { disableTypes, imageSize, types } from 'image-size';

const READABLE = ['jpg', 'png', 'webp', 'gif', 'bmp'];
const RECOGNISED = [...READABLE, 'tiff', 'heif'];
disableTypes(types.filter((type) => !RECOGNISED.includes(type)));

/** Decoding takes 4 bytes a pixel, twice over. */
const LARGEST_IMAGE_PIXELS = 150e6;
/** No wider or taller canvas exists in every browser. */
const LONGEST_SIDE = 32_767;

function measure(bytes: Uint8Array) {
  try {
    return imageSize(bytes);
  } catch (cause) {
    throw new Error('Not a JPEG, PNG, WebP, GIF or BMP image, or damaged', { cause });
  }
}

export interface Header {
  /** The media type, from the bytes and not from the name. */
  type: string;
  /** Before any EXIF rotation. */
  width: number;
  height: number;
}

/** Throws the reason if the file is not worth decoding. */
export function readHeader(bytes: Uint8Array): Header {
  if (bytes.length === 0) throw new Error('The file is empty');
  const { type = '', width, height } = measure(bytes);
  if (!READABLE.includes(type)) throw new Error(`${type.toUpperCase()} is not supported; save it as JPEG or PNG`);
  if (width * height > LARGEST_IMAGE_PIXELS) {
    throw new Error(`${width} × ${height} pixels is over the limit of ${LARGEST_IMAGE_PIXELS / 1e6} megapixels`);
  }
  if (Math.max(width, height) > LONGEST_SIDE) {
    throw new Error(`${width} × ${height} pixels is over the limit of ${LONGEST_SIDE} a side`);
  }
  return { type: `image/${type === 'jpg' ? 'jpeg' : type}`, width, height };
}
