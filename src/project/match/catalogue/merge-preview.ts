import { photoOf } from '../../../matching/decisions.ts';
import { lineOf } from '../../../matching/record/describing.ts';
import type { SingleDetail } from '../../../matching/record/individual.ts';
import { bySeniority, merge } from '../../../matching/record/membership.ts';
import { individualAt, newDraft } from './amending.ts';
import { cardMaker, individualCard, type CardParts, type IndividualCard } from './cards.ts';

export interface MergePreview {
  /** The first is the one whose id stays, unless the person chooses the other. */
  sides: IndividualCard[];
  /** The details that the person would then have to settle. */
  disputed: SingleDetail[];
  /** What says that the two are not one animal. */
  objections: ('one photo' | 'judged different' | 'mother and calf' | 'ancestor' | 'male mother')[];
}

/** Each individual is named by its key or by any of its crops. */
export async function previewMerge(parts: CardParts, first: string, second: string): Promise<MergePreview> {
  const cardOf = await cardMaker(parts);
  const draft = newDraft(parts);
  const heads = [first, second].map((which) => draft.register.head(individualAt(draft, which).key));
  const [a, b] = bySeniority(draft.register, heads).map(({ key }) => draft.individual(key));
  const anyPair = (holds: (x: string, y: string) => boolean) => a.crops.some((x) => b.crops.some((y) => holds(x, y)));
  const objections: MergePreview['objections'] = [];
  if (anyPair((x, y) => photoOf(x) === photoOf(y))) objections.push('one photo');
  if (anyPair((x, y) => draft.verdictOn(x, y)?.verdict === 'different')) objections.push('judged different');
  if (a.mother === b.key || b.mother === a.key) objections.push('mother and calf');
  else if (lineOf(draft, a.key).has(b.key) || lineOf(draft, b.key).has(a.key)) objections.push('ancestor');
  const others = parts.identities.graph.individuals.filter(({ key }) => key !== a.key && key !== b.key);
  const hasCalf = others.some(({ mother }) => mother === a.key || mother === b.key);
  if (hasCalf && [a.sex, b.sex].includes('male')) objections.push('male mother');
  merge(draft, a.key, b.key);
  return {
    sides: [a, b].map((individual) => individualCard(parts, individual, cardOf)),
    disputed: Object.keys(draft.individual(a.key).disputed) as SingleDetail[],
    objections,
  };
}
