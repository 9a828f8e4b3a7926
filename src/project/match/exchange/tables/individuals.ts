import { group } from 'd3-array';
import { uniq } from 'es-toolkit';
import { addAlias, changeId, enrol } from '../../../../matching/record/describing.ts';
import { foldedId } from '../../../../matching/record/ids.ts';
import type { Individual } from '../../../../matching/record/individual.ts';
import { assignDirectly } from '../../../../matching/record/membership.ts';
import { checkedName } from '../../../core/names.ts';
import type { Mention, Plan, TableRow } from './plan.ts';
import type { TableIds } from './table-ids.ts';

/** The rows of one id, with the crop that each names. */
export interface TableAnimal {
  id: string;
  rows: TableRow[];
  crops: { row: TableRow; crop: string }[];
}

const isKnown = ({ rows }: TableAnimal, id: string) => !rows.some(({ baleenIds }) => baleenIds.includes(id));

function cropOf({ draft }: Plan, { row, crops }: Mention): string {
  if (crops.length === 1) return crops[0];
  if (crops.length === 0)
    throw new Error('its box fits none of the crops that you drew, so it is not clear which animal this is');
  const entry = draft.entryWithId(row.individual);
  const crop = entry && crops.find((crop) => draft.register.headOfCrop(crop) === draft.register.head(entry.key));
  if (!crop) throw new Error('the photo has several crops, so it is not clear which animal this is. Give its box too');
  return crop;
}

function animalsIn(plan: Plan, rows: TableRow[], mentions: Mention[]): TableAnimal[] {
  const { draft } = plan;
  const sameAnimal = ({ individual }: TableRow) => {
    const entry = draft.entryWithId(individual);
    return entry ? draft.register.head(entry.key) : foldedId(individual);
  };
  const byRow = group(mentions, ({ row }) => row);
  const claimed = new Map<string, TableRow>();
  const crops = new Map<TableRow, TableAnimal['crops']>();
  const identified = rows.filter(({ individual }) => individual);
  for (const row of identified) {
    plan.attempt([row], () => {
      checkedName(row.individual);
      const own = (byRow.get(row) ?? []).map((mention) => cropOf(plan, mention));
      const rival = own
        .flatMap((crop) => claimed.get(crop) ?? [])
        .find((other) => sameAnimal(other) !== sameAnimal(row));
      if (rival)
        throw new Error(
          `an earlier row says that it is ${rival.individual}. If it shows two animals, give a box for each`,
        );
      for (const crop of own) claimed.set(crop, row);
      crops.set(
        row,
        own.map((crop) => ({ row, crop })),
      );
    });
  }
  return Array.from(group(identified, sameAnimal).values(), (own) => ({
    id: own[0].individual,
    rows: own,
    crops: own.flatMap((row) => crops.get(row) ?? []),
  }));
}

/** An individual that the table calls by a new id: one that has an alias of the table's, or only a number of Baleen's. */
function underFormerId({ draft }: Plan, ids: TableIds, animal: TableAnimal, idOf: Map<string, TableAnimal>) {
  const aliases = animal.rows.flatMap((row) => row.aliases).filter((alias) => !ids.isAnothers(alias));
  const aliased = aliases.flatMap((alias) => draft.entryWithId(alias) ?? []).map(({ key }) => draft.individual(key));
  const holders = uniq(animal.crops.flatMap(({ crop }) => draft.register.headOfCrop(crop) ?? []));
  const unnamed = holders.map(({ key }) => draft.individual(key)).filter(({ known }) => known.length === 0);
  const isUndisputed = ({ crops }: Individual) => crops.every((crop) => (idOf.get(crop) ?? animal) === animal);
  // An alias alone is weak evidence, since it may be another catalogue's number.
  const sharesPhoto = ({ key }: Individual) => holders.some((holder) => holder.key === key);
  return [...aliased.filter(sharesPhoto), ...unnamed].find(isUndisputed);
}

/** The key of the individual that these rows speak of, which is made or given the table's id if need be. */
function individualFor(plan: Plan, ids: TableIds, animal: TableAnimal, idOf: Map<string, TableAnimal>): string {
  const { draft } = plan;
  const { id, rows } = animal;
  const entry = draft.entryWithId(id);
  if (entry) return draft.register.head(entry.key).key;
  for (const row of rows) plan.used.add(row);
  const former = underFormerId(plan, ids, animal, idOf);
  if (!former) return enrol(draft, id, isKnown(animal, id));
  const isNumbered = former.known.length === 0 && isKnown(animal, id);
  if (isNumbered || plan.precedence.allows({ kind: 'individual', subject: former.key, field: 'id', value: id })) {
    changeId(draft, former.key, id, isKnown(animal, id));
    plan.notes.push(`Individual ${former.id} is now ${id}. ${former.id} stays as an alias.`);
  } else {
    addAlias(draft, former.key, id, isKnown(animal, id));
    plan.notes.push(`The table calls ${former.id} by the id ${id}, which is now its alias.`);
  }
  return former.key;
}

/** Throws if the crop may not go to that individual. `moving` are all the crops that the table gives it. */
function checkMove({ draft, precedence }: Plan, crop: string, key: string, moving: Set<string>): void {
  const target = draft.individual(key);
  const former = draft.individualOf(crop);
  const isJudged = (others: string[], verdict: string) =>
    others.some((other) => draft.verdictOn(crop, other)?.verdict === verdict);
  const staying = former?.crops.filter((other) => !moving.has(other)) ?? [];
  if (isJudged(target.crops, 'different'))
    throw new Error(`you judged it to be different from a photo of ${target.id}. Change that verdict first`);
  if (former && staying.length === 0)
    throw new Error(
      `it is ${former.id} here. If ${former.id} and ${target.id} are one animal, merge them or change its id`,
    );
  if (former && isJudged(former.crops, 'same'))
    throw new Error(`you judged it to be the same as another photo of ${former.id}. Split it off first`);
  if (!precedence.allows({ kind: 'assign', subject: crop, value: key }))
    throw new Error(
      `it is ${former?.id ?? 'not identified'} here, and that was kept. To make it ${target.id}, use “Import a catalogue table…”`,
    );
}

function planCrops(plan: Plan, { crops }: TableAnimal, key: string): void {
  const { draft } = plan;
  const moving = new Set(crops.map(({ crop }) => crop));
  for (const { row, crop } of crops) {
    plan.attempt([row], () => {
      const former = draft.register.headOfCrop(crop);
      if (former?.key === key) {
        // The curator's id was given for this photo, and must stay with it if its verdicts are taken back.
        if (row.isDirect && draft.individual(key).known.length > 0) assignDirectly(draft, crop, key);
        return;
      }
      checkMove(plan, crop, key, moving);
      assignDirectly(draft, crop, key);
      if (!row.isDirect) draft.assign(crop, { individual: key, isDirect: false });
      if (former) plan.notes.push(`“${row.name}” was moved from ${former.id} to ${draft.register.head(key).id}.`);
      plan.used.add(row);
    });
  }
}

function planAliases(plan: Plan, ids: TableIds, animal: TableAnimal, key: string): void {
  const { draft } = plan;
  for (const alias of uniq(animal.rows.flatMap(({ aliases }) => aliases))) {
    const holder = draft.entryWithId(alias);
    if (holder && draft.register.head(holder.key).key === key) continue;
    if (holder || ids.isAnothers(alias)) {
      plan.notes.push(
        `${alias} is another individual here, so it is not an alias of ${animal.id}. If the two are one animal, merge them.`,
      );
      continue;
    }
    const rows = animal.rows.filter(({ aliases }) => aliases.includes(alias));
    plan.attempt(rows, () => addAlias(draft, key, checkedName(alias), isKnown(animal, alias)));
    for (const row of rows) plan.used.add(row);
  }
}

/** Plans who is in which photo, and returns the table's animals by the key of their individual. It never merges two. */
export function planIndividuals(
  plan: Plan,
  ids: TableIds,
  rows: TableRow[],
  mentions: Mention[],
): Map<string, TableAnimal> {
  for (const row of rows.filter(({ individual }) => individual && ids.isAnothers(individual))) {
    const cause = `Baleen gave the id ${row.individual} to other photos in this project`;
    plan.failed.set(
      row,
      `${cause}. If it is that animal, add a row with one of them. If not, give the table’s ids a prefix`,
    );
  }
  const animals = animalsIn(plan, rows, mentions);
  const byKey = new Map<string, TableAnimal>();
  if (plan.failed.size > 0) return byKey;

  const idOf = new Map(animals.flatMap((animal) => animal.crops.map(({ crop }) => [crop, animal])));
  for (const animal of animals)
    plan.attempt(animal.rows, () => byKey.set(individualFor(plan, ids, animal, idOf), animal));
  for (const [key, animal] of byKey) planCrops(plan, animal, key);
  for (const [key, animal] of byKey) planAliases(plan, ids, animal, key);
  return byKey;
}
