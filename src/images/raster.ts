import { UPRIGHT } from './orientation.ts';
import type { Pixels } from './pixels.ts';
import { stretchFor, type Stretch } from './stretch.ts';

/** An image's samples as its file has them, interleaved. */
export interface Raster {
  width: number;
  height: number;
  values: ArrayLike<number>;
  /** The samples of a pixel. The first are its `colours`: grey, or red, green and blue. */
  channels: number;
  colours: 1 | 3;
  /** Which channel is alpha, if any. */
  alpha?: number;
  /** The value of opaque alpha, and of white unless the image is deep. */
  full: number;
  /** The type of a deep image's samples, such as `unsigned 16`. */
  depth?: string;
  /** The lowest value is white. */
  inverted?: boolean;
  /** EXIF's, from 1 to 8. */
  orientation?: number;
}

/** Stray pixels that widen an image's range by more than this are a fault of the sensor, and no part of the picture. */
const STRAY_FACTOR = 6;

function widen(range: Stretch, value: number): void {
  if (value < range.low) range.low = value;
  if (value > range.high) range.high = value;
}

/** Half of a pixel's eight neighbours, so that each pair of neighbours is met once. */
const LATER_NEIGHBOURS = [
  [1, 0],
  [-1, 1],
  [0, 1],
  [1, 1],
];

/** The least and greatest value that shows in an image. A pixel is stray if no neighbour comes near its value. */
export function rangeIn({ values, width, height, channels, colours, alpha, depth }: Raster): Stretch {
  const whole = { depth, low: Infinity, high: -Infinity };
  const despeckled = { depth, low: Infinity, high: -Infinity };

  /** NaN where nothing shows, which no comparison passes. */
  function valueAt(x: number, y: number, colour: number): number {
    if (x < 0 || x >= width || y >= height) return NaN;
    const at = channels * (y * width + x);
    const isHidden = alpha !== undefined && values[at + alpha] === 0;
    return isHidden || !Number.isFinite(values[at + colour]) ? NaN : values[at + colour];
  }

  function take(x: number, y: number, colour: number): void {
    const value = valueAt(x, y, colour);
    widen(whole, value);
    if (value >= despeckled.low && value <= despeckled.high) return;
    for (const [right, down] of LATER_NEIGHBOURS) {
      const neighbour = valueAt(x + right, y + down, colour);
      if (Math.min(value, neighbour) > despeckled.high) despeckled.high = Math.min(value, neighbour);
      if (Math.max(value, neighbour) < despeckled.low) despeckled.low = Math.max(value, neighbour);
    }
  }

  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      for (let colour = 0; colour < colours; colour++) take(x, y, colour);
    }
  }
  if (whole.low > whole.high) return { depth, low: 0, high: 0 };
  const size = ({ low, high }: Stretch) => Math.max(Math.abs(low), Math.abs(high));
  const hasStrays = despeckled.high > despeckled.low && size(whole) > STRAY_FACTOR * size(despeckled);
  return hasStrays ? despeckled : whole;
}

/** Upright and on white, with 8 bits a channel. A deep image takes the first of the stretches that suits it. */
export function render(raster: Raster, stretches: Stretch[]): Pixels {
  const { width, height, channels, colours, values, alpha, full, inverted, orientation = UPRIGHT } = raster;
  const { low, high } = raster.depth ? stretchFor(rangeIn(raster), stretches) : { low: 0, high: full };
  const span = high - low || 1;
  const transposed = [5, 6, 7, 8].includes(orientation);
  const mirrored = [2, 3, 7, 8].includes(orientation);
  const upended = [3, 4, 6, 7].includes(orientation);
  const data = new Uint8ClampedArray(4 * width * height);
  for (let y = 0; y < height; y++) {
    const row = upended ? height - 1 - y : y;
    for (let x = 0; x < width; x++) {
      const column = mirrored ? width - 1 - x : x;
      const from = channels * (y * width + x);
      const to = 4 * (transposed ? column * height + row : row * width + column);
      const opacity = alpha === undefined ? 1 : Math.min(1, values[from + alpha] / full);
      for (let channel = 0; channel < 3; channel++) {
        const share = (values[from + (colours === 1 ? 0 : channel)] - low) / span;
        data[to + channel] = 255 * (1 - opacity * (inverted ? share : 1 - share));
      }
      data[to + 3] = 255;
    }
  }
  return transposed ? { width: height, height: width, data } : { width, height, data };
}
