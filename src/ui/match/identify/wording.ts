import type { Animal } from '../../../project/match/identify/animals.ts';
import { individualName } from '../../core/wording.ts';

export const animalName = ({ individual, crops }: Animal): string =>
  individual ? individualName(individual) : crops[0].path.replace(/.*\//, '');

/** No estimate is good enough to say 0% or 100%. */
export function strength(probability: number): string {
  if (probability < 0.01) return '<1%';
  return `${Math.min(99, Math.floor(100 * probability))}%`;
}
