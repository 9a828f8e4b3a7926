import { group } from 'd3-array';
import { precedenceOf, type Precedence } from '../../../sorting/record/precedence.ts';
import type { SortState } from '../../../sorting/state.ts';
import { assignLabels, confirming, namesIn } from '../labels/assigning.ts';
import { proposeFromFile, type Proposing } from '../labels/team-labels.ts';
import type { Sort } from '../parts.ts';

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

export interface TableKind {
  name: string;
  /** Its labels are validated names of taxa, in which a slash is no branch. */
  isEcotaxa: boolean;
  /** It says which of its labels were checked. */
  hasStatus: boolean;
  /** The person dropped it on its own, to replace labels. Otherwise it may be older than their work. */
  overrules: boolean;
}

/** A taxon that the person has put on a branch is still that taxon. */
function namesOfTaxon({ labels }: SortState, taxon: string): string[] {
  const onBranch = labels.isInUse(taxon) ? undefined : labels.endingWith(taxon);
  return onBranch ? namesIn(onBranch) : [taxon];
}

/** Gives images a table's labels, in one step that can be undone. Returns what the person should know. */
export async function giveLabels(
  parts: Sort<'journal'> & Proposing,
  stated: Map<number, Stated>,
  kind: TableKind,
): Promise<string[]> {
  const { journal } = parts;
  const { state } = journal;
  const isValidated = (image: number) => kind.isEcotaxa || stated.get(image)!.seen;
  const byPrecedence = group(stated.keys(), (image) =>
    precedenceOf(state, image, { ...stated.get(image)!, overrules: kind.overrules }),
  );
  const having = (precedence: Precedence) => byPrecedence.get(precedence) ?? [];
  const taken = [...having('take'), ...having('replace')];

  const byCluster = group(taken, (image) => stated.get(image)!.label || `\0${stated.get(image)!.cluster}`);
  const given = Array.from(byCluster.values(), (images) => {
    const { label } = stated.get(images[0])!;
    const names = kind.isEcotaxa ? namesOfTaxon(state, label) : namesIn(label);
    return { names: label ? names : [], images, seen: images.filter(isValidated) };
  });
  const confirmed = having('same').filter((image) => isValidated(image) && !state.seen[image]);
  if (given.length > 0 || confirmed.length > 0) {
    await journal.decide((now) => ({
      verb: 'table',
      clicks: 1,
      source: kind.name,
      isTentative: !kind.overrules,
      isFromEcotaxa: kind.isEcotaxa,
      hasNoStatus: !kind.hasStatus,
      changes: [...confirming(now, confirmed), ...assignLabels(now, given)],
    }));
  }

  const notes = await proposeFromFile(
    parts,
    kind.name,
    new Map(having('keep').map((image) => [image, stated.get(image)!.label])),
  );
  const replaced = having('replace').length;
  if (replaced > 0) notes.push(`It replaced your own label for ${replaced} of its images. Undo brings yours back.`);
  return notes;
}
