import type { Bytes } from './bytes.ts';
import type { Header } from './header.ts';
import { rangeIn, render, type Raster } from './raster.ts';
import { readRaster } from './read-raster.ts';
import { refuse } from './refusal.ts';
import type { Stretch } from './stretch.ts';

async function readAny(bytes: Bytes, header: Header): Promise<Raster> {
  if (header.type !== 'image/heic') return readRaster(bytes, header);
  return (await import('./heic.ts')).readHeic(bytes).catch(refuse);
}

/** A deep image's least and greatest value. */
export async function rangeOf(bytes: Bytes, header: Header): Promise<Stretch> {
  return rangeIn(await readRaster(bytes, header));
}

/** Above this, a colour image is a photograph, and lossless would only cost space. */
const LOSSLESS_PIXELS = 2e6;

/** An upright PNG, or for a large colour photograph a JPEG, that any browser can show. */
export async function convert(bytes: Bytes, header: Header, stretches: Stretch[] = []): Promise<Bytes> {
  const raster = await readAny(bytes, header);
  const { width, height, data } = render(raster, stretches);
  const canvas = new OffscreenCanvas(width, height);
  const image = new ImageData(data as ImageDataArray, width, height);
  canvas.getContext('2d', { willReadFrequently: true })!.putImageData(image, 0, 0);
  const type = raster.colours === 3 && width * height > LOSSLESS_PIXELS ? 'image/jpeg' : 'image/png';
  const blob = await canvas.convertToBlob({ type, quality: 0.95 });
  return new Uint8Array(await blob.arrayBuffer());
}
