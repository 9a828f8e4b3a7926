import type { MatchOptions, Method, Preset } from '../../../matching/methods.ts';

export const PRESETS: Record<Preset, { name: string; about: string }> = {
  flukes: { name: 'Whale flukes', about: 'raised and roughly level' },
  general: { name: 'Any patterned animal', about: 'at any angle' },
};

export const METHODS: Record<Method, string> = {
  default: 'the most accurate that we have measured',
  siftgeo: 'affine SIFT, hashing and geometry (Joly et al.)',
  expansion: 'the same, with query expansion',
  cnn: 'three layers of a network, fused by Borda count',
  fisher: 'Fisher vectors, with no geometry',
};

export function runName({ method, preset, mask, ...tuning }: MatchOptions): string {
  const parts: string[] = [method, preset];
  if (mask === false) parts.push('no mask');
  for (const [setting, value] of Object.entries(tuning)) parts.push(`${setting} ${value}`);
  return parts.join(', ');
}
