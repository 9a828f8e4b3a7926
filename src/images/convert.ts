import { checkSize, type Header } from './header.ts';

/** The values that become black and white, for images with more than 8 bits. */
export type Stretch = readonly [low: number, high: number];

/** Interleaved grey or RGB samples, and perhaps alpha after them. */
interface Raster {
  width: number;
  height: number;
  channels: number;
  values: ArrayLike<number>;
  /** More than 8 bits, so it needs a stretch. */
  deep: boolean;
  /** What alpha is where nothing shows through. */
  opaque: number;
  inverted?: boolean;
  /** EXIF's, from 1 to 8. */
  orientation?: number;
}

const [WHITE_IS_ZERO, BLACK_IS_ZERO, RGB] = [0, 1, 2];

async function readTiff(bytes: Uint8Array<ArrayBuffer>): Promise<Raster> {
  const { fromArrayBuffer } = await import('geotiff');
  const image = await (await fromArrayBuffer(bytes.buffer)).getImage();
  const [width, height, bits] = [image.getWidth(), image.getHeight(), image.getBitsPerSample()];
  checkSize(width, height);
  const tags = image.getFileDirectory();
  const numbers = async (tag: 'StripOffsets' | 'StripByteCounts') =>
    Array.from((await tags.loadValue(tag)) ?? [], Number);
  const lengths = await numbers('StripByteCounts');
  // The reader would fill what is missing with black.
  if ((await numbers('StripOffsets')).some((start, i) => start + lengths[i] > bytes.length)) throw new RangeError();

  const kind = tags.getValue('PhotometricInterpretation') ?? BLACK_IS_ZERO;
  const shape = { width, height, opaque: 2 ** bits - 1, orientation: await tags.loadValue('Orientation') };
  if (kind === RGB || (kind <= BLACK_IS_ZERO && bits >= 8)) {
    const values = await image.readRasters({ interleave: true });
    return { ...shape, values, channels: image.getSamplesPerPixel(), deep: bits > 8, inverted: kind === WHITE_IS_ZERO };
  }
  return { ...shape, values: await image.readRGB({ interleave: true }), channels: 3, deep: false };
}

async function readHeic(bytes: Uint8Array): Promise<Raster> {
  const { default: load } = await import('libheif-js/libheif-wasm/libheif-bundle.mjs');
  const library = load();
  const images = new library.HeifDecoder().decode(bytes);
  const image = images.find((each) => each.is_primary()) ?? images[0];
  const [width, height] = [image.get_width(), image.get_height()];
  checkSize(width, height);
  const shown = await new Promise<ImageData | null>((resolve) => image.display(new ImageData(width, height), resolve));
  return { width, height, channels: 4, values: shown!.data, deep: false, opaque: 255 };
}

async function readRaster(bytes: Uint8Array<ArrayBuffer>, { type }: Header): Promise<Raster> {
  try {
    if (type === 'image/tiff') return await readTiff(bytes);
    if (type === 'image/heic') return await readHeic(bytes);
    const { width, height, channels, data } = (await import('fast-png')).decode(bytes);
    return { width, height, channels, values: data, deep: true, opaque: 65_535 };
  } catch (cause) {
    if (cause instanceof Error && cause.message.includes('over the limit')) throw cause;
    throw new Error('The image is damaged, cut short or compressed in an unusual way', { cause });
  }
}

const coloursOf = ({ channels }: Raster) => (channels < 3 ? 1 : 3);

/** A deep image's least and greatest value. */
export async function rangeOf(bytes: Uint8Array<ArrayBuffer>, header: Header): Promise<Stretch | undefined> {
  const raster = await readRaster(bytes, header);
  if (!raster.deep) return;
  const { values, channels } = raster;
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < values.length; at++) {
    if (at % channels >= coloursOf(raster) || !Number.isFinite(values[at])) continue;
    if (values[at] < low) low = values[at];
    if (values[at] > high) high = values[at];
  }
  return low <= high ? [low, high] : undefined;
}

/** Above this, a colour image is a photograph, and lossless would only cost space. */
const LOSSLESS_PIXELS = 2e6;

/** An upright PNG, or for a large colour photograph a JPEG, that any browser can show. */
export async function convert(
  bytes: Uint8Array<ArrayBuffer>,
  header: Header,
  stretch?: Stretch,
): Promise<Uint8Array<ArrayBuffer>> {
  const raster = await readRaster(bytes, header);
  const { width, height, channels, values, opaque, orientation = 1 } = raster;
  const [low, high] = raster.deep ? (stretch ?? [0, opaque]) : [0, 255];
  const [colours, turned] = [coloursOf(raster), orientation > 4];
  const [mirrored, upended] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const upright = new ImageData(turned ? height : width, turned ? width : height);
  const { data } = upright;
  for (let y = 0, from = 0; y < height; y++) {
    for (let x = 0; x < width; x++, from += channels) {
      const [u, v] = [mirrored ? width - 1 - x : x, upended ? height - 1 - y : y];
      const to = 4 * (turned ? u * height + v : v * width + u);
      const alpha = channels === colours + 1 ? values[from + colours] / opaque : 1;
      for (let channel = 0; channel < 3; channel++) {
        const share = (values[from + (channel % colours)] - low) / (high - low || 1);
        data[to + channel] = 255 * (1 - alpha * (raster.inverted ? share : 1 - share));
      }
      data[to + 3] = 255;
    }
  }
  const canvas = new OffscreenCanvas(upright.width, upright.height);
  canvas.getContext('2d', { willReadFrequently: true })!.putImageData(upright, 0, 0);
  const type = colours === 3 && width * height > LOSSLESS_PIXELS ? 'image/jpeg' : 'image/png';
  return new Uint8Array(await (await canvas.convertToBlob({ type, quality: 0.95 })).arrayBuffer());
}
