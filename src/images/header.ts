import { disableTypes, imageSize, types } from 'image-size';
import { textAt } from './bytes.ts';
import { checkJpeg } from './jpeg.ts';
import { chunkOrientation, UPRIGHT } from './orientation.ts';
import { checkSize, Refusal, unsupported } from './refusal.ts';
import { isTiff } from './tiff/directory.ts';
import { tiffPages, type TiffPage } from './tiff/pages.ts';

const RECOGNISED = ['jpg', 'png', 'webp', 'gif', 'bmp', 'heif'];
disableTypes(types.filter((type) => !RECOGNISED.includes(type)));

/** Formats that are refused by name, by how their files start. */
const SIGNATURES = {
  'JPEG 2000': ['\0\0\0\x0cjP  ', '\xff\x4f\xff\x51'],
  'JPEG XL': ['\0\0\0\x0cJXL ', '\xff\x0a'],
  'JPEG XR': ['II\xbc'],
};
const JPEG_START = '\xff\xd8';
const PNG_DEPTH_AT = 24;

/** Two images of this size at once could exhaust a laptop. */
export const HUGE_PIXELS = 30e6;

export interface Header {
  /** The media type, from the bytes and not from the name. */
  type: string;
  /** Before any EXIF rotation. */
  width: number;
  height: number;
  /** Not every browser would show it rightly as it is, so it is converted on import. */
  foreign?: boolean;
  /** Its values do not say what is black and what is white, so it needs a stretch. */
  deep?: boolean;
  tiff?: TiffPage;
}

function measure(bytes: Uint8Array) {
  const start = textAt(bytes, 0, 8);
  for (const [name, signatures] of Object.entries(SIGNATURES)) {
    if (signatures.some((signature) => start.startsWith(signature))) throw unsupported(name);
  }
  if (start.startsWith(JPEG_START)) checkJpeg(bytes);
  try {
    return imageSize(bytes);
  } catch (cause) {
    throw new Error('Not a JPEG, PNG, TIFF, HEIC, WebP, GIF or BMP image, or damaged', { cause });
  }
}

function onlyHeader(bytes: Uint8Array): Header {
  const { type: format = '', width, height } = measure(bytes);
  checkSize(width, height);
  if (/^(hei|hev|mif|msf)/.test(format)) return { type: 'image/heic', width, height, foreign: true };
  const type = `image/${format === 'jpg' ? 'jpeg' : format}`;
  const deep = format === 'png' && bytes[PNG_DEPTH_AT] === 16;
  return { type, width, height, deep, foreign: deep || chunkOrientation(bytes, type) !== UPRIGHT };
}

/** Each page of a file, or why that page cannot be read. Only a TIFF has several. Throws if the file is no image. */
export function readPages(bytes: Uint8Array): (Header | Refusal)[] {
  if (bytes.length === 0) throw new Error('The file is empty');
  if (!isTiff(bytes)) return [onlyHeader(bytes)];
  return tiffPages(bytes).map((tiff) => {
    if (tiff instanceof Refusal) return tiff;
    return { type: 'image/tiff', width: tiff.width, height: tiff.height, foreign: true, deep: tiff.deep, tiff };
  });
}

/** The first page. Throws the reason if it is not worth decoding. */
export function readHeader(bytes: Uint8Array): Header {
  const [first] = readPages(bytes);
  if (first instanceof Refusal) throw first;
  return first;
}
