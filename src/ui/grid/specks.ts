/** Differences from the background up to this, of 255, are sensor and compression noise. */
const NOISE = 12;
/** An object that spans more of its frame than this is no speck. */
const LARGEST_SHARE = 1 / 3;

/** The square around a small object: its centre and side, in the image's pixels. */
export interface Speck {
  x: number;
  y: number;
  side: number;
}

type Pixels = Pick<ImageData, 'data' | 'width' | 'height'>;

/** The median of one channel along the top and bottom rows. */
function backgroundOf({ data, width, height }: Pixels, channel: number): number {
  const values = new Uint8Array(2 * width);
  for (let x = 0; x < width; x++) {
    values[x] = data[4 * x + channel];
    values[width + x] = data[4 * ((height - 1) * width + x) + channel];
  }
  values.sort();
  return (values[width - 1] + values[width]) / 2;
}

/**
 * Finds the one small patch of an RGBA image outside which all is background. Any mark counts, however faint or far
 * off, so that enlarging the patch hides nothing.
 */
export function findSpeck({ data, width, height }: Pixels): Speck | undefined {
  const [red, green, blue] = [0, 1, 2].map((channel) => backgroundOf({ data, width, height }, channel));
  const largest = LARGEST_SHARE * Math.max(width, height);
  let left = width;
  let right = 0;
  let top = height;
  let bottom = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = 4 * (y * width + x);
      const difference = Math.max(
        Math.abs(data[at] - red),
        Math.abs(data[at + 1] - green),
        Math.abs(data[at + 2] - blue),
      );
      if (difference <= NOISE) continue;
      left = Math.min(left, x);
      right = Math.max(right, x + 1);
      top = Math.min(top, y);
      bottom = y + 1;
    }
    if (right - left > largest || bottom - top > largest) return;
  }
  if (right === 0) return;
  return { x: (left + right) / 2, y: (top + bottom) / 2, side: Math.max(right - left, bottom - top) };
}
