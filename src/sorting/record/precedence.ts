import type { SortState } from '../state.ts';
import { isCorrection, type SourceKind } from './source-kinds.ts';

/** A label that comes from outside: from a table, a tree or a colleague. An empty one stands for an unnamed cluster. */
export interface Claim {
  label: string;
  sourceKind?: SourceKind;
  /** The label that the same outside system had for the image when it was last imported. */
  before?: string;
  /** Its date shows that it is later than all that came from that system before. */
  isNewer?: boolean;
}

/**
 * - `same`: the image has that label already.
 * - `take`: the claim goes against nothing that the person decided.
 * - `keep`: their decision stands, and the claim is only a proposal.
 */
export type Precedence = 'same' | 'take' | 'keep';

/** Whether the person took this very label from the image, so that the claim is older than their decision. */
function wasTakenAway(state: SortState, image: number, label: string): boolean {
  const isLastLabel = state.assignments.of(image)?.label === label;
  const isFormerName = !!state.clusterOf(image)?.formerLabels.has(label);
  if (isLastLabel || isFormerName) return true;
  if (!state.everRejected.has(image)) return false;
  // A cluster that had no name when the claim was made may have got any since.
  return label === '' || state.labels.rejects(label, image) || state.labels.formerlyRejects(label, image);
}

/** The one rule for whether something from outside may change an image's label. */
export function precedenceOf(
  state: SortState,
  image: number,
  { label, sourceKind, before, isNewer }: Claim,
): Precedence {
  const owner = state.clusterOf(image);
  const present = state.labels.of(owner);
  const isItsLastName = owner?.name === label && !state.labels.isInUse(label);
  if (owner && (present === label || isItsLastName)) return 'same';
  if (wasTakenAway(state, image, label)) return 'keep';
  if (!isCorrection(sourceKind) && !isNewer && state.assignments.wasSuperseded(image, label)) return 'keep';
  if (!owner) return 'take';

  const given = state.assignments.of(image)!;
  if (given.by !== 'file' || given.isChosen) return 'keep';
  const isAsFileLeftIt = given.label === present;
  if (isCorrection(sourceKind)) return isAsFileLeftIt ? 'take' : 'keep';
  // It is the label that the outside system had, where someone has changed it since.
  const isChangedThere = owner.name === before;
  // A file of unknown kind, in an older log, may have been a correction.
  const isTentative = !!given.sourceKind && !isCorrection(given.sourceKind);
  return isChangedThere || (isAsFileLeftIt && isTentative) ? 'take' : 'keep';
}
