import { disableTypes, imageSize, types } from 'image-size';

const RECOGNISED = ['jpg', 'png', 'webp', 'gif', 'bmp', 'heif'];
disableTypes(types.filter((type) => !RECOGNISED.includes(type)));

/** Decoding takes 4 bytes a pixel, twice over. */
const LARGEST_IMAGE_PIXELS = 150e6;
/** No wider or taller canvas exists in every browser. */
const LONGEST_SIDE = 32_767;

function measure(bytes: Uint8Array) {
  try {
    return imageSize(bytes);
  } catch (cause) {
    throw new Error('Not a JPEG, PNG, TIFF, HEIC, WebP, GIF or BMP image, or damaged', { cause });
  }
}

export interface Header {
  /** The media type, from the bytes and not from the name. */
  type: string;
  /** Before any EXIF rotation. */
  width: number;
  height: number;
  /** Browsers cannot show it as it is, so it is converted on import. A TIFF's size is known only then. */
  foreign?: boolean;
}

export function checkSize(width: number, height: number): void {
  if (width * height > LARGEST_IMAGE_PIXELS) {
    throw new Error(`${width} × ${height} pixels is over the limit of ${LARGEST_IMAGE_PIXELS / 1e6} megapixels`);
  }
  if (Math.max(width, height) > LONGEST_SIDE) {
    throw new Error(`${width} × ${height} pixels is over the limit of ${LONGEST_SIDE} a side`);
  }
}

const TIFF_STARTS = ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'];
const PNG_DEPTH_AT = 24;

/** Throws the reason if the file is not worth decoding. */
export function readHeader(bytes: Uint8Array): Header {
  if (bytes.length === 0) throw new Error('The file is empty');
  if (TIFF_STARTS.includes(String.fromCharCode(...bytes.subarray(0, 4))))
    return { type: 'image/tiff', width: bytes.length, height: 1, foreign: true };
  const { type = '', width, height } = measure(bytes);
  checkSize(width, height);
  if (/^(hei|hev|mif|msf)/.test(type)) return { type: 'image/heic', width, height, foreign: true };
  const deep = type === 'png' && bytes[PNG_DEPTH_AT] === 16;
  return { type: `image/${type === 'jpg' ? 'jpeg' : type}`, width, height, ...(deep && { foreign: true }) };
}
