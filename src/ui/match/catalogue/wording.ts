import type { IndividualCard } from '../../../project/match/catalogue/cards.ts';

export const yearsSeen = ({ crops }: Pick<IndividualCard, 'crops'>): string[] =>
  crops.flatMap(({ date }) => date?.slice(0, 'YYYY'.length) ?? []);

/** Such as 2014–2019. */
export function spanOfYears(individual: Pick<IndividualCard, 'crops'>): string {
  const years = yearsSeen(individual);
  return [...new Set([years[0], years.at(-1)])].join('–');
}

/** The parts that are not empty, with dots between. */
export const dotted = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');
