import { Precedence, type Arrival } from '../../../../matching/record/precedence.ts';
import type { Origin } from '../../../../storage/schema.ts';
import { newDraft, type AmendParts } from '../../catalogue/amending.ts';
import type { Match } from '../../parts.ts';
import { planBoxes } from './boxes.ts';
import { planIndividualDetails } from './individual-details.ts';
import { planIndividuals } from './individuals.ts';
import { planPhotoDetails } from './photo-details.ts';
import { Plan, type TableRow } from './plan.ts';
import { TableIds } from './table-ids.ts';

export type ApplyingParts = AmendParts & Match<'images' | 'origins'>;

export interface Delivery {
  arrival: Arrival;
  /** It was applied before, and is read again for photos that came later. */
  hasWaited?: boolean;
  /** The tables of one drop share it, and are undone together. */
  step?: string;
}

export interface Rows {
  /** Those to apply now. */
  ready: TableRow[];
  /** Those whose photos are not here. */
  waiting: TableRow[];
  /** The photos of rows that could not be read. */
  partial: Set<number>;
}

/** Plans again without the rows that failed, until none does, so that no row is ever half applied. */
function planRows(parts: ApplyingParts, rows: Rows, { arrival, hasWaited }: Delivery, origins: readonly Origin[]) {
  const { history, state } = parts.journal;
  // What the person undid must not come back when more photos do.
  const precedence = new Precedence(hasWaited ? history.all() : history.standing(), state.register, arrival);
  const ids = new TableIds(parts, newDraft(parts), [...rows.ready, ...rows.waiting]);
  const partial = new Set(rows.partial);
  const failed = new Map<TableRow, string>();
  for (;;) {
    const plan = new Plan(newDraft(parts), precedence);
    const left = rows.ready.filter((row) => !failed.has(row));
    const mentions = planBoxes(parts, plan, left, partial);
    if (plan.failed.size === 0) planIndividualDetails(plan, ids, planIndividuals(plan, ids, left, mentions));
    if (plan.failed.size === 0) {
      planPhotoDetails(parts, plan, mentions, origins);
      return { plan, failed };
    }
    for (const [row, reason] of plan.failed) {
      failed.set(row, reason);
      if (row.box) for (const { image } of row.photos) partial.add(image);
    }
  }
}

/** Applies the rows as one step that can be undone. Rows that change nothing leave no step. */
export async function applyRows(parts: ApplyingParts, rows: Rows, delivery: Delivery) {
  const origins = await parts.origins.all();
  let planned!: ReturnType<typeof planRows>;
  await parts.journal.decide(() => {
    planned = planRows(parts, rows, delivery, origins);
    const { changes } = planned.plan.draft;
    return changes.length > 0 ? { verb: 'catalogue', changes, step: delivery.step } : undefined;
  });
  return planned;
}
