import type { CropCard, IndividualCard } from '../../../project/match/catalogue/cards.ts';
import { individualName } from '../../core/wording.ts';

/** Without case or accents, so that “eclair” finds “Éclair”. */
export const folded = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** An individual, or an unidentified photo. */
export type AnimalCard = IndividualCard | CropCard;

export const isIndividual = (animal: AnimalCard): animal is IndividualCard => 'key' in animal;

const wordsOn = (crop: CropCard) => [crop.path, crop.place, crop.credit, ...Object.values(crop.columns)];

function wordsOf(animal: AnimalCard) {
  if (!isIndividual(animal)) return { names: [animal.path], others: wordsOn(animal) };
  const { id, aliases, notes, columns, crops } = animal;
  return {
    names: [id, individualName(animal), ...aliases],
    others: [notes, ...Object.values(columns), ...crops.flatMap(wordsOn)],
  };
}

const texts = new WeakMap<AnimalCard, { names: string[]; all: string }>();

/** Kept, since every letter that is typed searches the whole catalogue again. */
function textOf(animal: AnimalCard) {
  if (!texts.has(animal)) {
    const { names, others } = wordsOf(animal);
    texts.set(animal, { names: names.map(folded), all: folded([...names, ...others].join('\n')) });
  }
  return texts.get(animal)!;
}

/** Those with every word that was typed. One with just that id or name comes first, then those whose ids or names hold it. */
export function searchAnimals<Found extends AnimalCard>(animals: Found[], typed: string): Found[] {
  const wanted = folded(typed.trim());
  if (!wanted) return animals;
  const words = wanted.split(/\s+/);
  function closeness(animal: AnimalCard): number {
    const { names } = textOf(animal);
    return Number(names.includes(wanted)) + Number(names.some((name) => name.includes(wanted)));
  }
  const found = animals.filter((animal) => words.every((word) => textOf(animal).all.includes(word)));
  return found.sort((a, b) => closeness(b) - closeness(a));
}

/** The animal that the text means, if it leaves no doubt. Two animals may have one name. */
export function onlyAnimal<Found extends AnimalCard>(animals: Found[], typed: string): Found | undefined {
  const wanted = folded(typed.trim());
  if (!wanted) return;
  const found = searchAnimals(animals, typed);
  const named = found.filter((animal) => textOf(animal).names.includes(wanted));
  return [named, found].find(({ length }) => length === 1)?.[0];
}
