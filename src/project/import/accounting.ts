import { sum } from 'd3-array';
import type { Settled } from '../../storage/import-store.ts';
import type {
  Applied,
  FileReport,
  Origin,
  Outcome,
  ReportDetails,
  RowAccount,
  UnusedRow,
} from '../../storage/schema.ts';

// Every row of a table ends in exactly one outcome. Only the rows that were not used are listed.

export const OUTCOMES: readonly Outcome[] = ['used', 'unchanged', 'waiting', 'left out'];

const LISTED_PROBLEMS = 5;

const placeOf = ({ sheet, line }: UnusedRow) => `${line} ${sheet}`;

function countsOf({ total, unused }: RowAccount): Record<Outcome, number> {
  const counts = { used: total - unused.length, unchanged: 0, waiting: 0, 'left out': 0 };
  for (const { outcome } of unused) counts[outcome]++;
  return counts;
}

/** One line for the list of skipped files. The report has the rest. */
function summarise({ problems, unused }: ReportDetails): string {
  const leftOut = unused.filter(({ outcome }) => outcome === 'left out');
  const sentences = leftOut.slice(0, LISTED_PROBLEMS).map(({ line, reason }) => `Row ${line}: ${reason}`);
  const listed = [...problems, ...sentences].slice(0, LISTED_PROBLEMS);
  const more = problems.length + leftOut.length - listed.length;
  return [...listed, ...(more > 0 ? [`And ${more} more.`] : [])].join(' ');
}

export function settled(file: Origin, { problems, rows, joinedBy }: Applied): Settled {
  const details = { problems, unused: rows?.unused ?? [] };
  const report = { ...file, counts: rows && countsOf(rows), joinedBy, note: problems.at(0) };
  return { reason: summarise(details), report, details };
}

/** A table is read again when images come. A row that was settled before keeps its outcome, unless it is used now. */
export function afterWaiting(earlier: UnusedRow[], { total, unused }: RowAccount): RowAccount {
  const before = new Map(earlier.map((row) => [placeOf(row), row]));
  const stillUnused = unused.flatMap((row) => {
    const earlierRow = before.get(placeOf(row));
    return earlierRow?.outcome === 'waiting' ? row : (earlierRow ?? []);
  });
  return { total, unused: stillUnused };
}

export function givenUp({ source, path, counts, joinedBy }: FileReport, { problems, unused }: ReportDetails): Settled {
  const reason = 'Its image never came, and you stopped waiting for it.';
  const rows = {
    total: sum(Object.values(counts ?? {})),
    unused: unused.map((row): UnusedRow => (row.outcome === 'waiting' ? { ...row, outcome: 'left out', reason } : row)),
  };
  const result = settled({ source, path }, { problems, rows, joinedBy });
  return { ...result, report: { ...result.report, isDismissed: true } };
}
