import { group } from 'd3-array';
import { precedenceOf, type Precedence } from '../../../sorting/record/precedence.ts';
import { assignLabels, confirming } from '../labels/assigning.ts';
import { namesFrom, proposeFromFile, type LabelSource, type Proposing } from './file-proposals.ts';

/** What a table says of one image. */
export interface Stated {
  label: string;
  /** The rows of Baleen's own export that have no label still say which cluster they were in. */
  cluster: string;
  seen: boolean;
  /** EcoTaxa's validated label for it when it was last imported. */
  before?: string;
  isNewer?: boolean;
}

/** Gives images a table's labels, where the person has not decided otherwise. Returns what they should know. */
export async function giveLabels(parts: Proposing, stated: Map<number, Stated>, from: LabelSource): Promise<string[]> {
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
  if (given.length > 0 || confirmed.length > 0) {
    await journal.decide((now) => ({
      verb: 'table',
      clicks: 1,
      source,
      sourceKind,
      step,
      changes: [...confirming(now, confirmed), ...assignLabels(now, given)],
    }));
  }
  const kept = new Map(having('keep').map((image) => [image, stated.get(image)!]));
  return proposeFromFile(parts, from, stated.keys(), kept);
}
