import type { IndividualCard } from '../../../project/match/catalogue/cards.ts';
import { count, individualName } from '../../core/wording.ts';
import { PIGMENT_NAMES } from '../crops/grade-names.ts';

export const yearsSeen = ({ crops }: Pick<IndividualCard, 'crops'>): string[] =>
  crops.flatMap(({ date }) => date?.slice(0, 'YYYY'.length) ?? []);

/** Such as 2014–2019. */
export function spanOfYears(individual: Pick<IndividualCard, 'crops'>): string {
  const years = yearsSeen(individual);
  return [...new Set([years[0], years.at(-1)])].join('–');
}

/** The parts that are not empty, with dots between. */
export const dotted = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');

/** With its id, since two animals may have one name. */
export const fullName = (individual: { id: string; name: string }): string =>
  individual.name ? dotted(individual.id, individual.name) : individualName(individual);

export function summaryOf(individual: IndividualCard): string {
  const { crops, sex, status } = individual;
  return dotted(count(crops.length, 'photo'), spanOfYears(individual), sex, status !== 'alive' && status);
}

export const DETAILS = { sex: 'Sex', birthYear: 'Birth year', status: 'Status', mother: 'Mother' };
export const PIGMENTS = PIGMENT_NAMES.map((name, i) => `${i + 1}: ${name}`);
