import { groups, sort } from 'd3-array';
import { countBy, uniq } from 'es-toolkit';
import { writeCsv } from '../../../formats/csv.ts';
import type { Census } from '../../../matching/capture-histories.ts';
import { encountersOf, type CardParts } from '../catalogue/cards.ts';
import { countedAnimals, NOT_IDENTIFIED, tally, type CountedAnimal } from './counted.ts';

/** The totals by the end of a date. */
export interface Discovery {
  date: string;
  encounters: number;
  animals: number;
}

const datesOf = ({ crops }: CountedAnimal) => encountersOf(crops).map(([{ date }]) => date);

function discoveryCurve(animals: string[][]): Discovery[] {
  const encounters = animals.flatMap((dates, animal) => dates.map((date) => ({ date, animal })));
  const byDate = groups(encounters, ({ date }) => date);
  const seen = new Set<number>();
  let total = 0;
  return sort(byDate, ([date]) => date).map(([date, ofDate]) => {
    total += ofDate.length;
    for (const { animal } of ofDate) seen.add(animal);
    return { date, encounters: total, animals: seen.size };
  });
}

export async function summariseResults(parts: CardParts, census: Census) {
  const { animals, reasons, view, views } = await countedAnimals(parts, census);
  const { compare } = new Intl.Collator('en', { numeric: true });
  animals.sort((a, b) => compare(a.id, b.id));
  const dates = animals.map(datesOf);
  const yearOf = (date: string) => date.slice(0, 4);
  const years = uniq(dates.flat().map(yearOf)).sort();
  return {
    view,
    views,
    leftOut: tally(reasons),
    unidentified: reasons.filter((reason) => reason === NOT_IDENTIFIED).length,
    discovery: discoveryCurve(dates),
    years,
    /** Each animal's encounters in each year. */
    animals: animals.map(({ id, key, name = '' }, i) => {
      const inYear = countBy(dates[i], yearOf) as Partial<Record<string, number>>;
      return { id, key, name, encounters: years.map((year) => inYear[year] ?? 0) };
    }),
  };
}

export type ResultsSummary = Awaited<ReturnType<typeof summariseResults>>;

export async function exportDiscovery(parts: CardParts, census: Census): Promise<Blob> {
  const { discovery } = await summariseResults(parts, census);
  const rows = discovery.map(({ date, encounters, animals }) => [date, encounters, animals]);
  return writeCsv(['date', 'encounters', 'individuals'], [rows], 'spreadsheet');
}

export async function exportYears(parts: CardParts, census: Census): Promise<Blob> {
  const { years, animals } = await summariseResults(parts, census);
  const rows = animals.map(({ id, name, encounters }) => [id, name, ...encounters]);
  return writeCsv(['individual', 'name', ...years], [rows], 'spreadsheet');
}
