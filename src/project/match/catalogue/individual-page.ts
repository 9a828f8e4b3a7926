import { greatest } from 'd3-array';
import { uniq } from 'es-toolkit';
import { companionsOf, encountersOf, hasPosition } from '../../../matching/encounters.ts';
import type { Facts } from '../../../matching/decisions.ts';
import { cardMaker, type CardParts, type CropCard, type IndividualCard } from './cards.ts';
import { individualCards } from './catalogue.ts';

export interface EncounterCard extends Facts {
  crops: CropCard[];
  /** Where its photos disagree, all their values. */
  columns: Record<string, string>;
}

export interface IndividualPage extends IndividualCard {
  encounters: EncounterCard[];
  /** More than one if merged entries dispute who she is. */
  mothers: IndividualCard[];
  calves: IndividualCard[];
  /** The most often seen with it first, each with how many of its encounters they shared, and the last one's date. */
  associates: { individual: IndividualCard; encounters: number; last?: string }[];
  /** The pairs with a verdict of "same". */
  matches: [CropCard, CropCard][];
  /** Those in use anywhere in the catalogue. */
  headings: { individual: string[]; encounter: string[] };
}

const joined = (values: (string | undefined)[]) => uniq(values.filter(Boolean)).join('; ');
const headingsIn = (holders: { columns: Record<string, string> }[]) =>
  uniq(holders.flatMap(({ columns }) => Object.keys(columns)));

export function encounterCard(crops: CropCard[]): EncounterCard {
  const located = crops.find(hasPosition);
  const cellIn = ({ columns }: CropCard, heading: string) => (Object.hasOwn(columns, heading) ? columns[heading] : '');
  const cells = headingsIn(crops).map((heading) => [heading, joined(crops.map((crop) => cellIn(crop, heading)))]);
  return {
    crops,
    date: crops[0].date,
    time: crops.find(({ time }) => time)?.time,
    place: crops.find(({ place }) => place)?.place,
    latitude: located?.latitude,
    longitude: located?.longitude,
    credit: joined(crops.map(({ credit }) => credit)),
    columns: Object.fromEntries(cells) as Record<string, string>,
  };
}

function associatesOf(encounters: EncounterCard[], others: IndividualCard[]): IndividualPage['associates'] {
  const shared = new Map<IndividualCard, EncounterCard[]>();
  for (const encounter of encounters) {
    for (const other of companionsOf(encounter.crops, others))
      shared.set(other, [...(shared.get(other) ?? []), encounter]);
  }
  const associates = Array.from(shared, ([individual, together]) => ({
    individual,
    encounters: together.length,
    last: greatest(together.flatMap(({ date }) => date ?? [])),
  }));
  return associates.sort((a, b) => b.encounters - a.encounters);
}

/** By its key or by any of its crops. */
export async function openIndividual(parts: CardParts, which: string): Promise<IndividualPage | undefined> {
  const cardOf = await cardMaker(parts);
  const { graph } = parts.identities;
  const key = graph.find(which)?.key;
  if (!key) return;
  const all = individualCards(parts, cardOf);
  const own = all.find((individual) => individual.key === key)!;
  const others = all.filter((individual) => individual !== own);
  const encounters = encountersOf(own.crops).map(encounterCard);
  const mothers = own.disputed.mother ?? [own.mother];
  const verdicts = own.crops.length > 0 ? graph.linksOf(own.crops[0].id).filter(({ times }) => times > 0) : [];
  const cardWith = (id: string) => own.crops.find((crop) => crop.id === id)!;
  return {
    ...own,
    encounters,
    mothers: others.filter((other) => mothers.includes(other.key)),
    calves: others.filter(({ mother }) => mother === key),
    associates: associatesOf(encounters, others),
    matches: verdicts.map(({ a, b }) => [cardWith(a), cardWith(b)]),
    headings: { individual: headingsIn(all), encounter: headingsIn(all.flatMap(({ crops }) => crops)) },
  };
}
