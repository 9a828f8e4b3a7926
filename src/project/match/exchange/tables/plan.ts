import type { Statement } from '../../../../formats/catalogue-table.ts';
import type { Draft } from '../../../../matching/record/draft.ts';
import type { Claim, Precedence } from '../../../../matching/record/precedence.ts';
import { messageOf } from '../../../core/jobs.ts';

/** A row that could be read, with those of its photos that are in the project. */
export interface TableRow extends Statement {
  sheet: string;
  line: number;
  name: string;
  photos: { image: number; photo: string }[];
}

/** What one row says of one of its photos. */
export interface Mention {
  row: TableRow;
  image: number;
  photo: string;
  /** The one that it speaks of, or all of the photo's if it does not say which. */
  crops: string[];
}

/** One attempt at applying a table's rows, and what became of each. */
export class Plan {
  readonly used = new Set<TableRow>();
  readonly failed = new Map<TableRow, string>();
  /** By row, the names of its values that gave way to the project's. */
  readonly kept = new Map<TableRow, Set<string>>();
  /** The rows that changed a value that the project had. */
  readonly replacing = new Set<TableRow>();
  readonly notes: string[] = [];

  constructor(
    readonly draft: Draft,
    readonly precedence: Precedence,
  ) {}

  /** If the work throws, the rows fail. */
  attempt(rows: TableRow[], work: () => void): void {
    if (rows.some((row) => this.failed.has(row))) return;
    try {
      work();
    } catch (error) {
      for (const row of rows) this.failed.set(row, messageOf(error));
    }
  }

  keep(rows: TableRow[], what: string): void {
    for (const row of rows) this.kept.set(row, (this.kept.get(row) ?? new Set<string>()).add(what));
  }

  /** Makes the change if it is one, and if precedence allows it. `what` is the person's word for the value. */
  propose(rows: TableRow[], what: string, claim: Claim, current: unknown, change: () => void): void {
    if (claim.value === current) return;
    if (!this.precedence.allows(claim)) return this.keep(rows, what);
    change();
    for (const row of rows) {
      this.used.add(row);
      if (current !== undefined && current !== '') this.replacing.add(row);
    }
  }
}
