import type { Plane } from './simd.ts';

/** The value at (u, v), each from 0 to 1 across the plane. Bilinear, with the edges repeated. */
export function sampleAt({ width, height, values }: Plane, u: number, v: number): number {
  const x = Math.max(0, Math.min(width - 1.001, u * width - 0.5));
  const y = Math.max(0, Math.min(height - 1.001, v * height - 0.5));
  const at = (y | 0) * width + (x | 0);
  const right = x - (x | 0);
  const top = values[at] + right * (values[at + 1] - values[at]);
  const bottom = values[at + width] + right * (values[at + width + 1] - values[at + width]);
  return top + (y - (y | 0)) * (bottom - top);
}

/** A plane from its value at the middle of each pixel. */
export function planeOf(width: number, height: number, value: (u: number, v: number) => number): Plane {
  const values = new Float32Array(width * height);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) values[y * width + x] = value((x + 0.5) / width, (y + 0.5) / height);
  return { width, height, values };
}
