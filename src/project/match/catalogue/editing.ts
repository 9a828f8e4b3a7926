import { addAlias, changeId, describe } from '../../../matching/record/describing.ts';
import type { Draft } from '../../../matching/record/draft.ts';
import type { Individual } from '../../../matching/record/individual.ts';
import { assignDirectly, found, merge, split } from '../../../matching/record/membership.ts';
import type { Details } from '../../../matching/record/register.ts';
import { checkedName } from '../../core/names.ts';
import type { Match } from '../parts.ts';
import { amend, individualAt, newDraft, type AmendParts } from './amending.ts';
import { cardMaker, type CardParts } from './cards.ts';

// In these commands, an individual is named by its key or by any of its crops.

export function describeIndividual(parts: AmendParts, which: string, details: Details): Promise<void> {
  const { name } = details;
  const checked = name === undefined ? details : { ...details, name: checkedName(name) };
  return amend(parts, name === undefined ? 'describe' : 'name', (draft) =>
    describe(draft, individualAt(draft, which).key, checked),
  );
}

/** The former id stays as an alias. */
export function setIndividualId(parts: AmendParts, which: string, typed: string): Promise<void> {
  return amend(parts, 'renumber', (draft) => {
    const { key, id } = individualAt(draft, which);
    if (checkedName(typed) !== id) changeId(draft, key, checkedName(typed));
  });
}

export function addIndividualAlias(parts: AmendParts, which: string, typed: string): Promise<void> {
  return amend(parts, 'renumber', (draft) => addAlias(draft, individualAt(draft, which).key, checkedName(typed)));
}

/** Sets some of the curator's columns on all the crops of an encounter. An empty cell takes one away. */
export function describeEncounter(parts: AmendParts, crops: string[], columns: Record<string, string>): Promise<void> {
  return amend(parts, 'describe', (draft) => {
    for (const id of crops) draft.add({ kind: 'columns', crop: parts.crops.get(id).id, columns });
  });
}

export async function declareNew(parts: CardParts & Match<'desk'>, crop: string, isNew: boolean): Promise<void> {
  const cardOf = await cardMaker(parts);
  return amend(parts, 'new', (draft) => {
    const { status } = cardOf(parts.crops.get(crop));
    const isSearched = status === 'no match yet' || (status === 'not searched' && parts.desk.answered.has(crop));
    const individual = draft.individualOf(crop);
    if (isNew && (individual || !isSearched))
      throw new Error('Only a photo that was searched, and matches no other, can be a new animal.');
    if (isNew) found(draft, [crop], true);
    else if (individual?.crops.length === 1) draft.assign(crop);
  });
}

/** For a match that the person knows. It writes no verdict, since no pair was compared. */
export function assignToIndividual(parts: AmendParts, crops: string[], which: string): Promise<void> {
  return amend(parts, 'assign', (draft) => {
    const target = individualAt(draft, which);
    for (const { id: crop } of crops.map((id) => parts.crops.get(id))) {
      const former = draft.individualOf(crop);
      if (former && former.key !== target.key && former.crops.every((own) => crops.includes(own)))
        throw new Error(`That would leave ${former.id} with no photo. Merge it with ${target.id} instead.`);
    }
    for (const crop of crops) assignDirectly(draft, crop, target.key);
  });
}

/** The screen shows both individuals first, and says which id stays. */
export function mergeIndividuals(parts: AmendParts, kept: string, other: string): Promise<void> {
  return amend(parts, 'merge', (draft) => merge(draft, individualAt(draft, kept).key, individualAt(draft, other).key));
}

export interface SplitOutcome {
  staying: Individual;
  /** Nothing if a single photo leaves and is no longer identified. */
  leaving?: Individual;
}

function splitIn(draft: Draft, leaving: string[]): SplitOutcome {
  const { crops } = individualAt(draft, leaving[0]);
  if (leaving.some((crop) => !crops.includes(crop))) throw new Error('Those photos are not all of one individual.');
  const stays = crops.find((crop) => !leaving.includes(crop));
  if (!stays) throw new Error('Leave at least one photo with this individual.');
  split(draft, leaving);
  return { staying: individualAt(draft, stays), leaving: draft.individualOf(leaving[0]) };
}

export function previewSplit(parts: AmendParts, leaving: string[]): SplitOutcome {
  return splitIn(newDraft(parts), leaving);
}

export function splitIndividual(parts: AmendParts, leaving: string[]): Promise<SplitOutcome> {
  return amend(parts, 'split', (draft) => splitIn(draft, leaving));
}
