import type { Verb } from '../sorting/decisions.ts';

export const number = (value: number): string => Math.round(value).toLocaleString('en');

export const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

/** Rounded down, so that 100% means all. */
export function percent(part: number, whole: number): string {
  const tenths = whole > 0 ? Math.floor((1000 * part) / whole) : 0;
  return `${tenths < 100 ? tenths / 10 : Math.floor(tenths / 10)}%`;
}

export const perClick = (sorted: number, clicks: number): string => (clicks > 0 ? sorted / clicks : 0).toFixed(1);

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const titleOf = (cluster: { name: string; number: number }): string =>
  cluster.name || `Cluster ${cluster.number}`;

export const cssColour = (colour: readonly number[] = [255, 255, 255]): string => `rgb(${colour.join(' ')})`;

export const VERBS: Record<Verb, string> = {
  cluster: 'clustering',
  approve: 'approving a cluster',
  skip: 'skipping a cluster',
  dismiss: 'dissolving a cluster',
  grow: 'a step of growing',
  create: 'starting a cluster',
  move: 'moving images',
  remove: 'removing images',
  rename: 'naming a cluster',
  flag: 'flagging a cluster',
  merge: 'merging clusters',
  dissolve: 'dissolving a cluster',
  adopt: 'labelling by folder',
};
