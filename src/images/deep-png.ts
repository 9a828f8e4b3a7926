import { decode } from 'fast-png';
import type { Raster } from './raster.ts';

const OPAQUE = 65_535;

/** The samples with alpha after them, from the one colour that a tRNS chunk makes transparent. */
function withAlpha(values: ArrayLike<number>, transparent: Uint16Array): Uint16Array {
  const colours = transparent.length;
  const pixels = values.length / colours;
  const output = new Uint16Array(pixels * (colours + 1));
  for (let pixel = 0; pixel < pixels; pixel++) {
    for (let colour = 0; colour < colours; colour++) {
      const value = values[pixel * colours + colour];
      output[pixel * (colours + 1) + colour] = value;
      if (value !== transparent[colour]) output[pixel * (colours + 1) + colours] = OPAQUE;
    }
  }
  return output;
}

/** A PNG of 16 bits, of which a browser would keep only the upper 8. */
export function readDeepPng(bytes: Uint8Array): Raster {
  const png = decode(bytes, { checkCrc: true });
  const { width, height, transparency } = png;
  const colours = png.channels < 3 ? 1 : 3;
  const values = transparency ? withAlpha(png.data, transparency) : png.data;
  const channels = transparency ? colours + 1 : png.channels;
  const alpha = channels > colours ? colours : undefined;
  return { width, height, values, channels, colours, alpha, full: OPAQUE, depth: 'unsigned 16' };
}
