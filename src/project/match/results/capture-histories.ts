import { uniq } from 'es-toolkit';
import { writeInp, writeRmark, type History } from '../../../formats/mark.ts';
import { chapman } from '../../../matching/abundance.ts';
import {
  checkOccasions,
  historyOf,
  occasionOf,
  type Census,
  type Occasion,
} from '../../../matching/capture-histories.ts';
import { animalsOf, type CardParts } from '../catalogue/cards.ts';
import type { Match } from '../parts.ts';
import { countedAnimals, tally } from './counted.ts';

/** An occasion for each year that has a photo. */
export async function usualOccasions(parts: CardParts): Promise<Occasion[]> {
  const years = (await animalsOf(parts)).flatMap(({ crops }) => crops.flatMap(({ date }) => date?.slice(0, 4) ?? []));
  return uniq(years)
    .sort()
    .map((year) => ({ from: `${year}-01-01`, to: `${year}-12-31` }));
}

/** The choices are kept with the project, so that every result and export of it counts in the same way. */
export function setCensus({ settings }: Match<'settings'>, census: Census): Promise<void> {
  return settings.revise({ census });
}

async function historiesOf(parts: CardParts, census: Census) {
  const occasions = checkOccasions(census.occasions ?? (await usualOccasions(parts)));
  const { animals, reasons } = await countedAnimals(parts, census);
  const histories: History[] = [];
  for (const { id, sex, crops } of animals) {
    const dates = crops.map(({ date }) => date);
    const outside = dates.filter((date) => occasionOf(date, occasions) < 0);
    reasons.push(...outside.map(() => 'outside the occasions'));
    if (outside.length < dates.length) histories.push({ id, sex, history: historyOf(dates, occasions) });
  }
  return { occasions, histories, leftOut: tally(reasons) };
}

export async function previewHistories(parts: CardParts, census: Census) {
  const { histories, leftOut } = await historiesOf(parts, census);
  return {
    animals: histories.length,
    recaptured: histories.filter(({ history }) => /1.*1/.test(history)).length,
    leftOut,
  };
}

export async function estimateAbundance(parts: CardParts, census: Census) {
  const { occasions, histories } = await historiesOf(parts, census);
  const wanted = (census.compared ?? []).map((day) => occasions.findIndex(({ from }) => from === day));
  const isStillThere = new Set(wanted.filter((occasion) => occasion >= 0)).size === 2;
  const chosen = isStillThere ? wanted : [occasions.length - 2, occasions.length - 1];
  const seenOn = (...some: number[]) => histories.filter(({ history }) => some.every((i) => history[i] === '1')).length;
  const counts = { first: seenOn(chosen[0]), second: seenOn(chosen[1]), both: seenOn(...chosen) };
  return { occasions, chosen, ...counts, abundance: chapman(counts) };
}

export async function exportHistories(parts: CardParts, census: Census, format: 'mark' | 'rmark'): Promise<Blob> {
  const { histories, occasions } = await historiesOf(parts, census);
  if (histories.length === 0) throw new Error('No photo counts on any of these occasions.');
  return format === 'mark' ? writeInp(histories, occasions) : writeRmark(histories);
}
