import { median } from 'd3-array';
import { contrast, type Colour, type Pixels } from './pixels.ts';

/** Differences up to this, of 255, are sensor and compression noise. */
export const BACKGROUND_TOLERANCE = 12;

export interface Background {
  colour: Colour;
  /** Whether the image shows an object on a plain background, not an ordinary photograph. */
  plain: boolean;
}

function borderOffsets({ width, height }: Pixels): number[] {
  const offsets: number[] = [];
  for (let x = 0; x < width; x++) offsets.push(4 * x, 4 * ((height - 1) * width + x));
  for (let y = 1; y < height - 1; y++) offsets.push(4 * y * width, 4 * (y * width + width - 1));
  return offsets;
}

export function medianColour<T>(items: T[], channel: (item: T, index: number) => number): Colour {
  const middle = (index: number) => Math.round(median(items, (item) => channel(item, index)) ?? 255);
  return [middle(0), middle(1), middle(2)];
}

/** Read from the outermost pixels, where a tight crop may let the object cover a part. */
export function findBackground(image: Pixels): Background {
  const border = borderOffsets(image);
  const colour = medianColour(border, (offset, channel) => image.data[offset + channel]);
  const alike = border.filter((offset) => contrast(image.data, offset, colour) <= BACKGROUND_TOLERANCE);
  return { colour, plain: alike.length >= 0.75 * border.length };
}
