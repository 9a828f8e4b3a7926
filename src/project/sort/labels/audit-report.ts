import { sum } from 'd3-array';
import { writeCsv, type Cell } from '../../../formats/csv.ts';
import { writeZip } from '../../../formats/zip-writer.ts';
import { auditLabels, confusionMatrix, overallPrecision } from '../../../sorting/audit.ts';
import type { Answer, Confusion, Estimate, LabelAudit, Populations } from '../../../sorting/audit.ts';
import { labelGroups } from '../../../sorting/label-groups.ts';
import { presentTitle } from '../../../sorting/label-marks.ts';
import type { SortState } from '../../../sorting/state.ts';
import type { Sort } from '../parts.ts';
import { objectId } from './objects.ts';

type Status = 'validated' | 'predicted' | 'unsorted';

interface ImageAnswer extends Answer {
  image: number;
  /** What the image was when the audit asked about it. */
  status: Status;
}

export interface AuditReport {
  /** The labels that have images now. */
  labels: (LabelAudit & { images: number })[];
  overall?: Estimate;
  confusion: Confusion[];
  /** How many answers there are, and how many of them differ from what the image had. */
  tallies: Record<Status, { checked: number; differing: number }>;
  unchecked: number;
}

function answersIn(state: SortState): ImageAnswer[] {
  return Array.from(state.checks.answers, ([image, { given, wasValidated, truth }]) => {
    const labelledStatus = wasValidated ? 'validated' : 'predicted';
    return {
      image,
      status: given ? labelledStatus : 'unsorted',
      given: given && presentTitle(state, given),
      truth: truth && presentTitle(state, truth),
    };
  });
}

/** Each checked image counts under the label that it had, so that correcting it moves no estimate. */
function populationsOf(state: SortState, sizes: Map<string, number>, answers: ImageAnswer[]): Populations {
  const populations: Populations = new Map(sizes);
  const add = (label: string | undefined, images: number) =>
    populations.set(label, (populations.get(label) ?? 0) + images);
  add(undefined, state.owners.length - state.sorted);
  for (const { image, given } of answers) {
    const owner = state.clusterOf(image);
    add(owner && state.titleOf(owner), -1);
    add(given, 1);
  }
  return populations;
}

export function auditReport({ journal: { state } }: Sort<'journal'>): AuditReport {
  const sizes = new Map(labelGroups(state).map(({ label, clusters }) => [label, sum(clusters, ({ size }) => size)]));
  const answers = answersIn(state);
  const populations = populationsOf(state, sizes, answers);
  function tally(wanted: Status) {
    const own = answers.filter(({ status }) => status === wanted);
    return { checked: own.length, differing: own.filter(({ given, truth }) => given !== truth).length };
  }
  return {
    labels: auditLabels(populations, answers)
      .filter(({ label }) => sizes.has(label))
      .map((audit) => ({ ...audit, images: sizes.get(audit.label)! })),
    overall: overallPrecision(populations, answers),
    confusion: confusionMatrix(populations, answers),
    tallies: { validated: tally('validated'), predicted: tally('predicted'), unsorted: tally('unsorted') },
    unchecked: state.owners.length - answers.length,
  };
}

const boundsOf = (name: string) => [name, `${name}_low`, `${name}_high`];

const cellsOf = (estimate?: Estimate): Cell[] =>
  [estimate?.value, estimate?.low, estimate?.high].map((share) => share?.toFixed(4) ?? '');

/** A zip of three tables: the estimates, the confusion matrix, and the answers that they come from. */
export async function exportAudit(parts: Sort<'images' | 'journal'>): Promise<Blob> {
  const { labels, confusion } = auditReport(parts);
  const answers = answersIn(parts.journal.state);
  const ids = new Map<number, string | undefined>(answers.map(({ image }) => [image, undefined]));
  for await (const files of parts.images.files()) {
    for (const file of files) if (ids.has(file.image)) ids.set(file.image, ids.get(file.image) ?? objectId(file));
  }

  const table = (header: string[], rows: Cell[][]) => writeCsv(header, [rows], 'spreadsheet');
  const tables = {
    'estimates.csv': await table(
      ['label', 'images', 'checked', ...boundsOf('precision'), ...boundsOf('recall')],
      labels.map((row) => [row.label, row.images, row.checked, ...cellsOf(row.precision), ...cellsOf(row.recall)]),
    ),
    'confusion.csv': await table(
      ['label', 'true_label', 'answers', 'estimated_images'],
      confusion.map((cell) => [cell.given ?? '', cell.truth ?? '', cell.answers, cell.images.toFixed(1)]),
    ),
    'answers.csv': await table(
      ['object_id', 'label', 'status', 'true_label'],
      answers.map(({ image, given = '', status, truth = '' }) => [ids.get(image)!, given, status, truth]),
    ),
  };
  return writeZip(Object.entries(tables).map(([name, input]) => ({ name, input })));
}
