import type { MatchDecision } from '../../matching/decisions.ts';
import type { Verb } from '../../sorting/decisions.ts';
import type { Backup } from '../../storage/schema.ts';

export const number = (value: number): string => Math.round(value).toLocaleString('en');

export const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

/** Rounded down, so that 100% means all. */
export function percent(part: number, whole: number): string {
  const tenths = whole > 0 ? Math.floor((1000 * part) / whole) : 0;
  return `${tenths < 100 ? tenths / 10 : Math.floor(tenths / 10)}%`;
}

/** Rounded down too, so that no score shows as 1. */
export const score = (value: number): string => (Math.floor(100 * value) / 100).toFixed(2);

export const perClick = (sorted: number, clicks: number): string => (clicks > 0 ? sorted / clicks : 0).toFixed(1);

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const cssColour = (colour: readonly number[] = [255, 255, 255]): string => `rgb(${colour.join(' ')})`;

export const individualName = ({ name, id }: { name: string; id: string }): string =>
  name || (/^\d+$/.test(id) ? `Individual ${id}` : id);

export const today = (): string => new Date().toLocaleDateString('sv'); // The Swedish locale writes year-month-day.

export const day = (at: number): string => new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' });

export const lastBackup = (backup?: Backup): string =>
  backup ? `${backup.holds === 'whole' ? 'Backed up' : 'Decisions backed up'} ${day(backup.at)}` : 'Never backed up';

export const RECIPES = {
  specimen: 'Specimens on a plain background',
  joined: 'Specimens, with DINOv2 as well',
  photo: 'Photographs',
  dinov2: 'Any images, with DINOv2',
  paper: 'As in the MorphoCluster paper',
  'specimen-0.2': 'Specimens, as in Baleen 0.2',
};

export const LEARNED = { unsupervised: 'self-supervised', supervised: 'supervised' };

export const VERDICTS = { same: 'Same', different: 'Different', unsure: 'Cannot tell' };

export const VERBS: Record<Verb | MatchDecision['verb'], string> = {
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
  merge: 'a merge',
  dissolve: 'dissolving a cluster',
  adopt: 'labelling by folder',
  table: 'labelling from dropped files',
  label: 'labelling images',
  relabel: 'renaming a label',
  sample: 'editing samples',
  suggest: 'suggesting labels',
  predict: 'predicting labels',
  unpredict: 'withdrawing the predictions',
  arrange: 'arranging the tree',
  apart: 'keeping clusters apart',
  audit: 'an answer in the audit',
  review: 'an answer about a doubtful label',
  crop: 'cropping',
  aside: 'setting photos aside or bringing them back',
  verdict: 'a verdict',
  settle: 'settling proposed labels',
  catalogue: 'importing a table',
  new: 'calling an animal new',
  describe: 'a change of details',
  split: 'splitting an individual',
  accept: 'accepting proposals',
  confirm: 'confirming pairs',
  name: 'naming an individual',
  renumber: 'a change of id',
  assign: 'assigning photos to an individual',
  deal: 'recording which animals went into the packs',
  reset: 'resetting the lesson',
};

export function reversal(direction: 'undo' | 'redo', verb: keyof typeof VERBS): string {
  if (direction === 'redo') return `Redid ${VERBS[verb]}`;
  const rest = verb === 'table' ? '. Their images, ids and other columns stay.' : '';
  return `Undid ${VERBS[verb]}${rest}`;
}
