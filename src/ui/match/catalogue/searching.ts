import type { IndividualCard } from '../../../project/match/catalogue/cards.ts';
import { individualName } from '../../core/wording.ts';

/** Without case or accents, so that “eclair” finds “Éclair”. */
export const folded = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

const texts = new WeakMap<IndividualCard, { names: string[]; all: string }>();

/** Kept, since every letter that is typed searches the whole catalogue again. */
function textOf(individual: IndividualCard) {
  if (!texts.has(individual)) {
    const { id, aliases, notes, columns, crops } = individual;
    const names = [id, individualName(individual), ...aliases].map(folded);
    const ofPhotos = crops.flatMap((crop) => [crop.path, crop.place, crop.credit, ...Object.values(crop.columns)]);
    texts.set(individual, { names, all: folded([...names, notes, ...Object.values(columns), ...ofPhotos].join('\n')) });
  }
  return texts.get(individual)!;
}

/** Those with every word that was typed. One with just that id or name comes first, then those whose ids or names hold it. */
export function searchIndividuals(individuals: IndividualCard[], typed: string): IndividualCard[] {
  const wanted = folded(typed.trim());
  if (!wanted) return individuals;
  const words = wanted.split(/\s+/);
  function closeness(individual: IndividualCard): number {
    const { names } = textOf(individual);
    return Number(names.includes(wanted)) + Number(names.some((name) => name.includes(wanted)));
  }
  const found = individuals.filter((individual) => words.every((word) => textOf(individual).all.includes(word)));
  return found.sort((a, b) => closeness(b) - closeness(a));
}
