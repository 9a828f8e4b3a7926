import type { Sample } from '../../../project/sort/samples/listing.ts';
import type { SampleField } from '../../../sorting/record/samples.ts';

export const FIELDS: [field: SampleField, name: string][] = [
  ['group', 'Group'],
  ['date', 'Date'],
  ['latitude', 'Latitude, °N'],
  ['longitude', 'Longitude, °E'],
  ['minDepth', 'Depth from, m'],
  ['maxDepth', 'Depth to, m'],
  ['volume', 'Volume, m³'],
  ['subsample', 'Subsample, one\u00a0in'],
];

export const isText = (field: SampleField): boolean => field === 'group' || field === 'date';

/** Images that were dropped loose have no folder to name their sample. */
export const sampleName = ({ name }: Sample): string => name || 'Loose images';

export function shownValue(value: string | number | undefined): string {
  if (typeof value !== 'number') return value ?? '';
  return value.toLocaleString('en', { maximumSignificantDigits: 6, useGrouping: false });
}

/** An IFCB images a few millilitres, which are unreadable as cubic metres. */
export function shownVolume(cubicMetres: number): string {
  if (cubicMetres >= 1) return `${shownValue(cubicMetres)} m³`;
  return cubicMetres >= 1e-3 ? `${shownValue(cubicMetres * 1e3)} L` : `${shownValue(cubicMetres * 1e6)} mL`;
}
