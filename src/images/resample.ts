import type { Colour, Pixels } from './pixels.ts';

export type Vector = readonly [x: number, y: number];

/** A square window on an image: where its middle is, and how far one of its pixels reaches each way. */
export interface Window {
  side: number;
  centre: Vector;
  right: Vector;
  down: Vector;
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
  { side, centre, right, down }: Window,
  fill: Colour,
): Float32Array<ArrayBuffer> {
  const reach = [Math.hypot(...right), Math.hypot(...down)];
  const factor = Math.max(1, Math.floor(Math.min(...reach) / 2));
  const { width, height, data } = factor > 1 ? shrink(image, factor) : image;
  const [samplesX, samplesY] = reach.map((pixels) => Math.max(1, Math.ceil(pixels / factor - 0.25)));
  const [centreX, centreY, rightX, rightY, downX, downY] = [...centre, ...right, ...down].map((v) => v / factor);

  const plane = side * side;
  const planes = new Float32Array(3 * plane);
  for (let channel = 0; channel < 3; channel++) planes.fill(fill[channel], channel * plane, (channel + 1) * plane);

  function add(out: number, x: number, y: number, weight: number): void {
    if (x < 0 || y < 0 || x >= width || y >= height) return;
    const at = 4 * (y * width + x);
    planes[out] += weight * (data[at] - fill[0]);
    planes[out + plane] += weight * (data[at + 1] - fill[1]);
    planes[out + 2 * plane] += weight * (data[at + 2] - fill[2]);
  }

  const share = 1 / (samplesX * samplesY);
  for (let row = 0; row < side * samplesY; row++) {
    const v = (row + 0.5) / samplesY - side / 2;
    const line = Math.floor(row / samplesY) * side;
    for (let column = 0; column < side * samplesX; column++) {
      const u = (column + 0.5) / samplesX - side / 2;
      const x = centreX + u * rightX + v * downX - 0.5;
      const y = centreY + u * rightY + v * downY - 0.5;
      if (x <= -1 || y <= -1 || x >= width || y >= height) continue;
      const left = Math.floor(x);
      const top = Math.floor(y);
      const out = line + Math.floor(column / samplesX);
      const lower = share * (y - top);
      const upper = share - lower;
      add(out, left, top, upper * (left + 1 - x));
      add(out, left + 1, top, upper * (x - left));
      add(out, left, top + 1, lower * (left + 1 - x));
      add(out, left + 1, top + 1, lower * (x - left));
    }
  }
  return planes;
}
