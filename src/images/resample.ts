import type { Point } from '../math/affine.ts';
import type { Colour, Pixels } from './pixels.ts';

/** A window on an image: its size, where its middle is, and how far one of its pixels reaches each way. */
export interface Window {
  columns: number;
  rows: number;
  centre: Point;
  right: Point;
  down: Point;
}

/** Averages blocks of `factor` by `factor` pixels, which is much cheaper than interpolating them all. */
function shrink(image: Pixels, factor: number): Pixels {
  const width = Math.ceil(image.width / factor);
  const height = Math.ceil(image.height / factor);
  const data = new Uint8ClampedArray(4 * width * height);
  const source = image.data;
  for (let y = 0, out = 0; y < height; y++) {
    const rows = Math.min(factor, image.height - y * factor);
    for (let x = 0; x < width; x++, out += 4) {
      const columns = Math.min(factor, image.width - x * factor);
      let [red, green, blue] = [0, 0, 0];
      for (let row = 0; row < rows; row++) {
        const start = 4 * ((y * factor + row) * image.width + x * factor);
        for (let at = start; at < start + 4 * columns; at += 4) {
          red += source[at];
          green += source[at + 1];
          blue += source[at + 2];
        }
      }
      data[out] = red / (rows * columns);
      data[out + 1] = green / (rows * columns);
      data[out + 2] = blue / (rows * columns);
    }
  }
  return { width, height, data };
}

/**
 * The window's red, green and blue planes, 0 to 255, with `fill` beyond the image. Browsers scale images differently,
 * so everything a model sees goes through here. Bilinear, with several samples a pixel when shrinking.
 */
export function resample(
  image: Pixels,
  { columns, rows, centre, right, down }: Window,
  fill: Colour,
): Float32Array<ArrayBuffer> {
  const reach = [Math.hypot(...right), Math.hypot(...down)];
  const factor = Math.max(1, Math.floor(Math.min(...reach) / 2));
  const { width, height, data } = factor > 1 ? shrink(image, factor) : image;
  const [samplesX, samplesY] = reach.map((pixels) => Math.max(1, Math.ceil(pixels / factor - 0.25)));
  const [centreX, centreY, rightX, rightY, downX, downY] = [...centre, ...right, ...down].map((v) => v / factor);

  const plane = columns * rows;
  const planes = new Float32Array(3 * plane);
  for (let channel = 0; channel < 3; channel++) planes.fill(fill[channel], channel * plane, (channel + 1) * plane);

  const share = 1 / (samplesX * samplesY);
  for (let row = 0; row < rows * samplesY; row++) {
    const v = (row + 0.5) / samplesY - rows / 2;
    const line = Math.floor(row / samplesY) * columns;
    for (let column = 0; column < columns * samplesX; column++) {
      const u = (column + 0.5) / samplesX - columns / 2;
      const x = centreX + u * rightX + v * downX - 0.5;
      const y = centreY + u * rightY + v * downY - 0.5;
      if (x <= -1 || y <= -1 || x >= width || y >= height) continue;
      const left = Math.floor(x);
      const top = Math.floor(y);
      const out = line + Math.floor(column / samplesX);
      const upper = top < 0 ? 0 : share * (top + 1 - y);
      const lower = top + 1 < height ? share * (y - top) : 0;
      // A tap beyond the image weighs nothing, which leaves its share to the fill.
      const weightLeft = left < 0 ? 0 : left + 1 - x;
      const weightRight = left + 1 < width ? x - left : 0;
      const at = 4 * (Math.max(0, top) * width + Math.max(0, left));
      const across = left < 0 || left + 1 === width ? 0 : 4;
      const below = top < 0 || top + 1 === height ? at : at + 4 * width;
      for (let channel = 0; channel < 3; channel++) {
        const above = weightLeft * data[at + channel] + weightRight * data[at + across + channel];
        const under = weightLeft * data[below + channel] + weightRight * data[below + across + channel];
        const filled = (upper + lower) * (weightLeft + weightRight) * fill[channel];
        planes[out + channel * plane] += upper * above + lower * under - filled;
      }
    }
  }
  return planes;
}
