import type { Change } from '../../../sorting/decisions.ts';
import type { SortState } from '../../../sorting/state.ts';
import { verdict } from './judgement.ts';

const NONE = new Uint32Array();

/**
 * The changes for a person's answer about one image: it is validated under the label of the cluster `truth`, or with
 * none given it loses its label. If it has that label already, it stays in its own cluster.
 */
export function answerChanges(state: SortState, image: number, truth?: string): Change[] {
  const images = Uint32Array.of(image);
  const own = state.clusterOf(image);
  const chosen = truth === undefined ? undefined : state.existingCluster(truth);
  const confirmation: Change = { kind: 'confirm', images };
  if (own && chosen && state.titleOf(own) === state.titleOf(chosen))
    return [...verdict(own.id, NONE, NONE, [image]), confirmation];

  const departure = own ? verdict(own.id, NONE, images, []) : [];
  const arrival = chosen ? [...verdict(chosen.id, images, NONE, [image]), confirmation] : [];
  return [...departure, ...arrival];
}

/** Only an answer that changes a label is sorting, and counts toward the images per click. */
export const clicksFor = (changes: Change[]): number =>
  Number(changes.some(({ kind }) => kind === 'accept' || kind === 'reject'));
