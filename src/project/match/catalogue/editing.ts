import { dateReader } from '../../../formats/dates.ts';
import type { About, Facts, Grades, MatchChange, Verdict } from '../../../matching/decisions.ts';
import { checkedName } from '../../core/names.ts';
import type { Match } from '../parts.ts';
import { cardMaker, type CardParts } from './cards.ts';

const LONGEST_NOTES = 5000;

/** What is said of an individual is kept on one crop, so that if it is ever split only one part has it. */
export function describeIndividual(
  { journal, crops, identities }: Match<'journal' | 'crops' | 'identities'>,
  crop: string,
  { name, ...about }: About & { name?: string },
): Promise<void> {
  if ((about.notes?.length ?? 0) > LONGEST_NOTES)
    throw new Error(`Notes can have at most ${LONGEST_NOTES} characters.`);
  const blank = Object.fromEntries(Object.keys(about).map((field) => [field, '']));
  function changeOf(member: string): MatchChange {
    if (name === undefined) return { kind: 'about', crop: member, about: member === crop ? about : blank };
    return { kind: 'name', crop: member, name: member === crop ? checkedName(name) : '' };
  }
  return journal.decide(() => {
    const members = identities.graph.of(crops.get(crop).id)!;
    return { verb: name === undefined ? 'describe' : 'name', changes: members.map(changeOf) };
  });
}

/** An empty date takes the photo's date away, and a missing one leaves it as it is. */
export function describePhoto(
  { journal, crops }: Match<'journal' | 'crops'>,
  id: string,
  grades: Grades,
  { date, ...rest }: Facts = {},
): Promise<void> {
  const facts: Facts = rest;
  if (date) Object.assign(facts, dateReader([])(date));
  else if (date !== undefined) facts.date = undefined;
  const changes: MatchChange[] = [
    { kind: 'grade', crop: id, grades },
    { kind: 'facts', photo: crops.get(id).photo, facts },
  ];
  return journal.decide(() => ({ verb: 'describe', changes }));
}

export async function declareNew(parts: CardParts, crop: string, isNew: boolean): Promise<void> {
  const cardOf = await cardMaker(parts);
  const { status } = cardOf(parts.crops.get(crop));
  if (isNew && status !== 'no match yet')
    throw new Error('Only a photo that was searched, and matches no other, can be a new animal.');
  return parts.journal.decide(() => ({ verb: 'new', changes: [{ kind: 'new', crop, isNew }] }));
}

const verdictOn = (a: string, b: string, verdict: Verdict): MatchChange => ({ kind: 'verdict', a, b, verdict });

const joinAll = ([first, ...others]: string[]) => others.map((other) => verdictOn(first, other, 'same'));

/** Makes some of an individual's crops another animal, and keeps each of the two parts whole. */
export function splitIndividual(
  { journal, identities }: Match<'journal' | 'identities'>,
  leaving: string[],
): Promise<void> {
  return journal.decide(({ numbering: { known } }) => {
    const { graph } = identities;
    const staying = graph.of(leaving[0])!.filter((crop) => !leaving.includes(crop));
    if (staying.length === 0) throw new Error('Leave at least one photo with this individual.');
    const cut = graph.linksOf(leaving[0]).filter(({ a, b }) => leaving.includes(a) !== leaving.includes(b));
    const stayingIds = new Set(staying.map((crop) => known.get(crop)));
    const losingId = leaving.filter((crop) => known.has(crop) && stayingIds.has(known.get(crop)));
    const changes = [
      ...losingId.map((crop): MatchChange => ({ kind: 'known', crop, id: '' })),
      ...cut.map(({ a, b }) => verdictOn(a, b, 'different')),
      ...joinAll(staying),
      ...joinAll(leaving),
    ];
    return { verb: 'split', changes };
  });
}
