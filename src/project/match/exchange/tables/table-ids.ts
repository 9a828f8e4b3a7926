import { group } from 'd3-array';
import { foldedId } from '../../../../matching/record/ids.ts';
import type { Draft } from '../../../../matching/record/draft.ts';
import type { Match } from '../../parts.ts';
import { cropsUnder } from './boxes.ts';
import type { TableRow } from './plan.ts';

/** Tells whether an id in a table means the animal that has it in the project. */
export class TableIds {
  /** By folded id or alias, the crops that the table gives it, as they were before any of its boxes. */
  private readonly named = new Map<string, Set<string>>();
  /** By entry, every crop that it has had, in undone decisions too. */
  private readonly everAssigned: Map<string | undefined, { crop: string }[]>;

  /** `before` is a draft that stays empty. */
  constructor(
    { journal, crops }: Match<'journal' | 'crops'>,
    private readonly before: Draft,
    rows: TableRow[],
  ) {
    const changes = [...journal.history.all()].flatMap(({ changes }) => changes);
    this.everAssigned = group(
      changes.filter((change) => change.kind === 'assign'),
      ({ to }) => to?.individual,
    );
    const byImage = crops.byImage();
    for (const { individual, aliases, photos, box } of rows) {
      const own = photos.flatMap(({ image }) => cropsUnder(byImage.get(image)!, box));
      for (const id of [individual, ...aliases].map(foldedId)) {
        if (!this.named.has(id)) this.named.set(id, new Set());
        for (const crop of own) this.named.get(id)!.add(crop);
      }
    }
  }

  /**
   * Whether Baleen gave this id to other photos than the table does. Baleen counts from 1 in every project, as many
   * catalogues do, so only a shared photo shows that the two mean one animal.
   */
  isAnothers(id: string): boolean {
    const { before } = this;
    const entry = before.entryWithId(id);
    const individual = entry && before.individual(entry.key);
    if (individual?.known.some((known) => foldedId(known) === foldedId(id))) return false;
    const key = entry?.key ?? before.ids.given.get(foldedId(id));
    if (!key) return false;
    const meant = individual?.crops.length
      ? individual.crops
      : (this.everAssigned.get(key) ?? []).map(({ crop }) => crop);
    const named = this.named.get(foldedId(id)) ?? new Set();
    if (individual?.crops.length === 0 && named.size === 0) return false;
    return meant.length > 0 && !meant.some((crop) => named.has(crop));
  }

  /** Whether any row that could be read has this id, including rows that wait or were left out. */
  has(id: string): boolean {
    return this.named.has(foldedId(id));
  }
}
