import { nanoid } from 'nanoid';
import type { Change } from '../../../sorting/decisions.ts';
import type { SortState } from '../../../sorting/state.ts';
import type { Sort } from '../parts.ts';
import { namesIn, placing } from './assigning.ts';
import { verdict } from './judgement.ts';
import { resolveLabel } from './label-as.ts';

const NONE = new Uint32Array();

/** The right label for an image: a cluster that has it, or text that was typed. With neither, no label fits. */
export type Answer = string | { label: string } | undefined;

/** The cluster that an answer stands for, and the changes that make it if the label has none. */
export function clusterFor(parts: Sort<'journal' | 'taxonomy'>, answer: Answer): { truth?: string; making: Change[] } {
  const { state } = parts.journal;
  if (answer === undefined) return { making: [] };
  if (typeof answer === 'string') return { truth: state.existingCluster(answer).id, making: [] };
  if (!answer.label.trim()) throw new Error('Type a label first.');
  const label = resolveLabel(parts, answer.label);
  const existing = state.labels.largestOf(label);
  if (existing) return { truth: existing.id, making: [] };
  const truth = nanoid(10);
  const making: Change[] = [{ kind: 'create', cluster: truth }];
  placing(state.branches, making)(truth, namesIn(label));
  return { truth, making };
}

/**
 * The changes for a person's answer about one image: it is validated under the label of the cluster `truth`, or with
 * none given it loses its label. If it has that label already, it stays in its own cluster.
 */
export function answerChanges(state: SortState, image: number, truth?: string): Change[] {
  const images = Uint32Array.of(image);
  const own = state.clusterOf(image);
  const existing = state.clusters.get(truth ?? '');
  const confirmation: Change = { kind: 'confirm', images };
  if (own && existing && state.titleOf(own) === state.titleOf(existing))
    return [...verdict(own.id, NONE, NONE, [image]), confirmation];

  const departure = own ? verdict(own.id, NONE, images, []) : [];
  const arrival = truth ? [...verdict(truth, images, NONE, [image]), confirmation] : [];
  return [...departure, ...arrival];
}

/** Only an answer that changes a label is sorting, and counts toward the images per click. */
export const clicksFor = (changes: Change[]): number =>
  Number(changes.some(({ kind }) => kind === 'accept' || kind === 'reject'));
