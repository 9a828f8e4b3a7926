import { load as loadTags } from 'exifreader';
import loadLibheif from 'libheif-js/libheif-wasm/libheif-bundle.mjs';
import { textAt, viewOf, type Bytes } from './bytes.ts';
import type { Raster } from './raster.ts';
import { checkSize } from './refusal.ts';

/** Whether the `meta` box has HEIF's own properties for rotation or mirroring. */
function hasTransform(bytes: Bytes): boolean {
  const view = viewOf(bytes);
  let start = 0;
  while (start + 8 <= bytes.length) {
    const end = start + view.getUint32(start);
    if (textAt(bytes, start + 4, 4) === 'meta') {
      return /\tirot|\timir/.test(new TextDecoder('latin1').decode(bytes.subarray(start, end)));
    }
    if (end < start + 8) break;
    start = end;
  }
  return false;
}

/** libheif applies the file's own transform, which EXIF then only repeats. */
function orientationOf(bytes: Bytes): number | undefined {
  if (hasTransform(bytes)) return;
  try {
    return loadTags(bytes.slice().buffer, { expanded: true, includeTags: { exif: true } }).exif?.Orientation?.value;
  } catch {
    // Missing or damaged EXIF does no harm to the pixels.
    return undefined;
  }
}

export async function readHeic(bytes: Bytes): Promise<Raster> {
  const library = loadLibheif();
  const images = new library.HeifDecoder().decode(bytes);
  const image = images.find((each) => each.is_primary()) ?? images[0];
  const width = image.get_width();
  const height = image.get_height();
  checkSize(width, height);
  const shown = await new Promise<ImageData | null>((resolve) => image.display(new ImageData(width, height), resolve));
  const orientation = orientationOf(bytes);
  return { width, height, orientation, values: shown!.data, channels: 4, colours: 3, alpha: 3, full: 255 };
}
