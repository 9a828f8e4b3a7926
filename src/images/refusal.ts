/** A reason for not reading an image, in words for the person who dropped it. */
export class Refusal extends Error {}

export const unsupported = (what: string): Refusal =>
  new Refusal(`${what} is not supported. Save the image as PNG, or as a plain TIFF`);

/** Whatever else goes wrong in a decoder is the file's fault, and the decoder's own words would not help. */
export const asRefusal = (cause: unknown): Refusal =>
  cause instanceof Refusal ? cause : new Refusal('The image is damaged or cut short', { cause });

export function refuse(cause: unknown): never {
  throw asRefusal(cause);
}

/** Decoding takes 4 bytes a pixel, twice over. */
const LARGEST_IMAGE_PIXELS = 150e6;
/** No wider or taller canvas exists in every browser. */
const LONGEST_SIDE = 32_767;

export function checkSize(width: number, height: number): void {
  if (width * height > LARGEST_IMAGE_PIXELS) {
    throw new Refusal(`${width} × ${height} pixels is over the limit of ${LARGEST_IMAGE_PIXELS / 1e6} megapixels`);
  }
  if (Math.max(width, height) > LONGEST_SIDE) {
    throw new Refusal(`${width} × ${height} pixels is over the limit of ${LONGEST_SIDE} a side`);
  }
}
