import type { Bytes } from './bytes.ts';
import { decode } from './decode.ts';
import type { Header } from './header.ts';
import { chunkOrientation, withoutExifChunk } from './orientation.ts';
import type { Raster } from './raster.ts';
import { refuse } from './refusal.ts';

async function readInBrowser(file: Blob): Promise<Raster> {
  const { width, height, data } = await decode(file);
  return { width, height, values: data, channels: 4, colours: 3, full: 255 };
}

async function read(bytes: Bytes, { type, deep, tiff }: Header): Promise<Raster> {
  if (tiff) return (await import('./tiff/read.ts')).readTiff(bytes, tiff);
  const raster = deep
    ? (await import('./deep-png.ts')).readDeepPng(bytes)
    : await readInBrowser(withoutExifChunk(bytes, type));
  return { ...raster, orientation: chunkOrientation(bytes, type) };
}

/** Any format but HEIC, whose large decoder would be built into every worker that uses this. */
export const readRaster = (bytes: Bytes, header: Header): Promise<Raster> => read(bytes, header).catch(refuse);
