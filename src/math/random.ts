import { randomLcg } from 'd3-random';

/** Uniform in [0, 1). */
export type Random = () => number;

export function seededRandom(seed: number): Random {
  // Neighbouring seeds start an LCG on nearly the same value, so spread them first.
  return randomLcg((Math.imul(seed + 1, 0x9e3779b1) >>> 0) / 2 ** 32);
}

/** Up to `count` different indices, in order (Knuth's selection sampling). */
export function sampleRows(rows: number, count: number, random: Random): number[] {
  const indices: number[] = [];
  for (let i = 0; i < rows; i++) if (random() * (rows - i) < count - indices.length) indices.push(i);
  return indices;
}
