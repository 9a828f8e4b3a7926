import type { Animal } from '../../../project/match/identify/animals.ts';
import { fullName } from '../catalogue/wording.ts';

export const animalName = ({ individual, crops }: Animal): string =>
  individual ? fullName(individual) : crops[0].path.replace(/.*\//, '');

/** Its name alone, or its id if it has none or another of the animals has that name too. */
export function shortName(animal: Animal, animals: Animal[]): string {
  const { individual } = animal;
  if (!individual) return animalName(animal);
  const isShared = animals.some((other) => other !== animal && other.individual?.name === individual.name);
  return isShared || !individual.name ? individual.id.replace(/^\d+$/, 'No. $&') : individual.name;
}

/** No estimate is good enough to say 0% or 100%. */
export function strength(probability: number): string {
  if (probability < 0.01) return '<1%';
  return `${Math.min(99, Math.floor(100 * probability))}%`;
}
