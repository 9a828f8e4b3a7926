import type { Bytes } from './bytes.ts';
import { decode } from './decode.ts';
import type { Header } from './header.ts';
import { chunkOrientation, withoutExifChunk } from './orientation.ts';
import { rangeIn, render, type Raster } from './raster.ts';
import { asRefusal } from './refusal.ts';
import type { Stretch } from './stretch.ts';

async function readInBrowser(file: Blob): Promise<Raster> {
  const { width, height, data } = await decode(file);
  return { width, height, values: data, channels: 4, colours: 3, full: 255 };
}

/** Each decoder loads when it is first needed. */
export async function readRaster(bytes: Bytes, { type, deep, tiff }: Header): Promise<Raster> {
  try {
    if (tiff) return await (await import('./tiff/read.ts')).readTiff(bytes, tiff);
    if (type === 'image/heic') return await (await import('./heic.ts')).readHeic(bytes);
    const raster = deep
      ? (await import('./deep-png.ts')).readDeepPng(bytes)
      : await readInBrowser(withoutExifChunk(bytes, type));
    return { ...raster, orientation: chunkOrientation(bytes, type) };
  } catch (error) {
    throw asRefusal(error);
  }
}

/** A deep image's least and greatest value. */
export async function rangeOf(bytes: Bytes, header: Header): Promise<Stretch> {
  return rangeIn(await readRaster(bytes, header));
}

/** Above this, a colour image is a photograph, and lossless would only cost space. */
const LOSSLESS_PIXELS = 2e6;

/** An upright PNG, or for a large colour photograph a JPEG, that any browser can show. */
export async function convert(bytes: Bytes, header: Header, stretches: Stretch[] = []): Promise<Bytes> {
  const raster = await readRaster(bytes, header);
  const { width, height, data } = render(raster, stretches);
  const canvas = new OffscreenCanvas(width, height);
  const image = new ImageData(data as ImageDataArray, width, height);
  canvas.getContext('2d', { willReadFrequently: true })!.putImageData(image, 0, 0);
  const type = raster.colours === 3 && width * height > LOSSLESS_PIXELS ? 'image/jpeg' : 'image/png';
  return new Uint8Array(await (await canvas.convertToBlob({ type, quality: 0.95 })).arrayBuffer());
}
