import type { Quantity } from '../../../sorting/counts/tallies.ts';

export const QUANTITY_NAMES: Record<Quantity, string> = {
  count: 'Images',
  concentration: 'Number per m³',
  biovolume: 'Biovolume, mm³ per m³',
};

export const amount = (value: number): string =>
  Number.isFinite(value) ? value.toLocaleString('en', { maximumSignificantDigits: 3 }) : '';

export const interval = (low: number, high: number): string =>
  Number.isFinite(high) ? `${amount(low)}–${amount(high)}` : '';

/** Short enough for an axis. */
export function tick(value: number): string {
  const isPlain = value === 0 || (value >= 1e-3 && value < 1e15);
  return value.toLocaleString('en', { maximumSignificantDigits: 3, notation: isPlain ? 'compact' : 'scientific' });
}

/** Images that were dropped loose have no folder to name their sample. */
export const sampleTitle = (sample: string): string => sample || 'Loose images';
