/** Opaque RGBA bytes, row by row, as in `ImageData`. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray;
}

export type Colour = readonly [red: number, green: number, blue: number];

/** The largest difference between any channel of the pixel at byte `offset` and the colour. */
export function contrast(data: Uint8ClampedArray, offset: number, colour: Colour): number {
  return Math.max(
    Math.abs(data[offset] - colour[0]),
    Math.abs(data[offset + 1] - colour[1]),
    Math.abs(data[offset + 2] - colour[2]),
  );
}
