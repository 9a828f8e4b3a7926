import { flatRollup, group } from 'd3-array';
import { sharedOut, tallyBy, type Shares, type Tallies } from '../../../sorting/counts/tallies.ts';
import { presentTitle } from '../../../sorting/label-marks.ts';
import { standingReader, titleIn, type Standing } from '../../../sorting/record/standing.ts';
import type { SortState } from '../../../sorting/state.ts';
import type { Census } from './weighing.ts';

export const UNSORTED_LABEL = '(unsorted)';

/** With fewer answers a label stays as it is, or one slip would move all of its images. */
const FEWEST_ANSWERS = 5;

/** What the counts need to know of an object's label. Objects that agree on it share one. */
export interface Kind {
  /** Its label, its cluster's number, or `UNSORTED_LABEL`. */
  title: string;
  /** Empty unless it has a name. */
  label: string;
  status: Standing['status'];
  isAudited: boolean;
}

/** Gives each image's kind. It is good until the next decision. */
export function kindReader(state: SortState): (image: number) => Kind {
  const standingOf = standingReader(state);
  const kinds = new Map<string, Kind>();
  return (image) => {
    const standing = standingOf(image);
    const { status, label, bearer } = standing;
    const isAudited = state.checks.answers.has(image);
    const key = `${bearer?.id} ${status} ${isAudited}`;
    if (!kinds.has(key))
      kinds.set(key, { title: titleIn(state, standing) ?? UNSORTED_LABEL, label, status, isAudited });
    return kinds.get(key)!;
  };
}

export function tallyKinds(state: SortState, census: Census): Tallies<Kind> {
  const kindOf = kindReader(state);
  return tallyBy(census, (object) => kindOf(census.images[object]));
}

/**
 * By title, as the audit's confusion matrix would have it. Each label's unchecked objects are shared out as its checked
 * ones were, the validated apart from the rest. Nothing if there is no audit.
 */
export function correctedByAudit(state: SortState, tallies: Tallies<Kind>): Tallies<string> | undefined {
  const { checks, predicted } = state;
  if (checks.answers.size === 0) return;
  const rowOf = (title: string, status: Kind['status']) => `${status === 'unfamiliar' ? 'unsorted' : status} ${title}`;
  /** The audit draws from a classifier's images as unsorted ones, but they differ by what it predicted. */
  function rowOfUnsorted(image: number): string {
    const own = predicted.groups[predicted.groupOf(image)] as (typeof predicted.groups)[number] | undefined;
    const bearer = own?.isFamiliar ? state.bearerFor(own.bearer) : undefined;
    return bearer ? rowOf(state.titleOf(bearer), 'predicted') : rowOf(UNSORTED_LABEL, 'unsorted');
  }
  const answers = Array.from(checks.answers, ([image, { given, wasValidated, truth }]) => ({
    row: given ? rowOf(presentTitle(state, given), wasValidated ? 'validated' : 'unseen') : rowOfUnsorted(image),
    truth: truth ? presentTitle(state, truth) : UNSORTED_LABEL,
  }));
  const rows = group(answers, ({ row }) => row);
  return sharedOut(tallies, ({ title, status, isAudited }): Shares<string> => {
    const row = isAudited ? undefined : rows.get(rowOf(title, status));
    return row && row.length >= FEWEST_ANSWERS
      ? flatRollup(
          row,
          ({ length }) => length / row.length,
          ({ truth }) => truth,
        )
      : [[title, 1]];
  });
}
