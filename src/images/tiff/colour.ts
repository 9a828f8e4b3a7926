import type { Raster } from '../raster.ts';
import type { TiffPage } from './pages.ts';

type Samples = Uint8Array | Uint16Array | Float32Array | Float64Array;

/** A channel of the RGB colour, from 0 to 255, of the pixel whose samples start `at`. */
type ToRgb = (at: number, channel: number) => number;

function fullScale({ format, bits }: TiffPage): number {
  if (format === 'floating-point') return 1;
  return 2 ** (format === 'signed' ? bits - 1 : bits) - 1;
}

function fromPalette(values: Samples, { colourMap = [], bits }: TiffPage): ToRgb {
  const entries = 2 ** bits;
  if (colourMap.length !== 3 * entries) throw new RangeError('The palette has the wrong length');
  // A palette has 16 bits, but some writers fill in only 8.
  const shift = colourMap.some((value) => value > 255) ? 8 : 0;
  return (at, channel) => colourMap[channel * entries + values[at]] >>> shift;
}

/** Without a colour profile, as in libtiff. */
function fromCmyk(values: Samples, page: TiffPage): ToRgb {
  const full = fullScale(page);
  return (at, channel) => 255 * (1 - values[at + channel] / full) * (1 - values[at + 3] / full);
}

/** TIFF 6.0, section 21. */
function fromYCbCr(values: Samples, page: TiffPage): ToRgb {
  const [lumaRed, lumaGreen, lumaBlue] = page.lumaCoefficients ?? [0.299, 0.587, 0.114];
  const reference = page.referenceBlackWhite ?? [0, 255, 128, 255, 128, 255];
  const share = (at: number, sample: number) =>
    (values[at + sample] - reference[2 * sample]) / (reference[2 * sample + 1] - reference[2 * sample]);
  return (at, channel) => {
    const luma = 255 * share(at, 0);
    const blue = luma + 127 * share(at, 1) * (2 - 2 * lumaBlue);
    const red = luma + 127 * share(at, 2) * (2 - 2 * lumaRed);
    if (channel === 0) return red;
    return channel === 2 ? blue : (luma - lumaRed * red - lumaBlue * blue) / lumaGreen;
  };
}

/** Nothing where the samples are grey or RGB already. */
function converterOf(values: Samples, page: TiffPage): ToRgb | undefined {
  if (page.photometric === 'palette') return fromPalette(values, page);
  if (page.photometric === 'CMYK') return fromCmyk(values, page);
  // The JPEG decoder converts the colours that it is given together.
  if (page.photometric === 'YCbCr' && (page.compression !== 'JPEG' || page.planar)) return fromYCbCr(values, page);
}

function divideByAlpha(values: Samples, page: TiffPage, alphaSample: number): void {
  const full = fullScale(page);
  for (let at = 0; at < values.length; at += page.samples) {
    const alpha = values[at + alphaSample] / full;
    if (alpha <= 0) continue;
    for (let colour = 0; colour < page.colours; colour++) {
      const value = values[at + colour] / alpha;
      values[at + colour] = page.format === 'floating-point' ? value : Math.min(full, Math.round(value));
    }
  }
}

/** What a page's interleaved samples mean. It may change them. */
export function toRaster(values: Samples, page: TiffPage): Raster {
  const { width, height, samples, alpha, orientation } = page;
  const full = fullScale(page);
  if (alpha?.associated && page.photometric !== 'palette') divideByAlpha(values, page, alpha.sample);
  const toRgb = converterOf(values, page);
  if (!toRgb) {
    return {
      width,
      height,
      orientation,
      values,
      channels: samples,
      colours: page.colours === 1 ? 1 : 3,
      alpha: alpha?.sample,
      full,
      depth: page.deep ? `${page.format} ${page.bits}` : undefined,
      inverted: page.photometric === 'WhiteIsZero',
    };
  }
  const rgba = new Uint8ClampedArray(4 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < 3; channel++) rgba[4 * pixel + channel] = toRgb(pixel * samples, channel);
    rgba[4 * pixel + 3] = alpha ? (255 * values[pixel * samples + alpha.sample]) / full : 255;
  }
  return { width, height, orientation, values: rgba, channels: 4, colours: 3, alpha: 3, full: 255 };
}
