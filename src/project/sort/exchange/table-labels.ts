import { group } from 'd3-array';
import type { LabelDetails } from '../../../sorting/record/label-details.ts';
import { precedenceOf, type Precedence } from '../../../sorting/record/precedence.ts';
import { assignLabels, confirming } from '../labels/assigning.ts';
import type { Sort } from '../parts.ts';
import { namesFrom, proposeFromFile, type LabelSource, type Proposing } from './file-proposals.ts';
import { describing } from './table-details.ts';

/** What a table says of one image. */
export interface Stated {
  label: string;
  /** The rows of Baleen's own export that have no label still say which cluster they were in. */
  cluster: string;
  seen: boolean;
  details?: LabelDetails;
  /** EcoTaxa's validated label for it when it was last imported. */
  before?: string;
  isNewer?: boolean;
}

/** Gives images a table's labels, where the person has not decided otherwise. Returns what they should know. */
export async function giveLabels(
  parts: Proposing & Sort<'taxonomy'>,
  stated: Map<number, Stated>,
  from: LabelSource,
): Promise<string[]> {
  const { journal } = parts;
  const { state } = journal;
  const { name: source, sourceKind, step } = from;
  const isValidated = (image: number) => stated.get(image)!.seen;
  const byPrecedence = group(stated.keys(), (image) =>
    precedenceOf(state, image, { ...stated.get(image)!, sourceKind }),
  );
  const having = (precedence: Precedence) => byPrecedence.get(precedence) ?? [];

  const byCluster = group(having('take'), (image) => stated.get(image)!.label || `\0${stated.get(image)!.cluster}`);
  const given = Array.from(byCluster.values(), (images) => ({
    names: namesFrom(state, stated.get(images[0])!.label, sourceKind),
    images,
    seen: images.filter(isValidated),
  }));
  const confirmed = having('same').filter((image) => isValidated(image) && !state.seen[image]);
  const { changes: described, refused } = describing(parts, stated, [...having('same'), ...having('take')]);
  if (given.length > 0 || confirmed.length > 0 || described.length > 0) {
    await journal.decide((now) => ({
      verb: 'table',
      clicks: 1,
      source,
      sourceKind,
      step,
      changes: [...confirming(now, confirmed), ...assignLabels(now, given), ...described],
    }));
  }
  const kept = new Map(having('keep').map((image) => [image, stated.get(image)!]));
  const notes = refused.map(
    (label) =>
      `The ids and “living” beside “${label}” were left out. They differ from its own, or may be another label’s.`,
  );
  return [...(await proposeFromFile(parts, from, stated.keys(), kept)), ...notes];
}
