import type { Entry, Reversal, Stamp } from '../../storage/schema.ts';

/** A decision in the log. A reset changes nothing itself: it stands for the reversals that came with it. */
export type Made<Decision> = Stamp & Decision & { reversals?: Reversal[]; step?: string };

/** It looks from the end, where the id nearly always is, so that a long log with many undos is quick to read. */
function remove(ids: string[], id: string): void {
  const at = ids.lastIndexOf(id);
  if (at >= 0) ids.splice(at, 1);
}

/** Reads undo and redo out of the append-only log. */
export class History<Decision extends { changes: unknown[] }> {
  private readonly decisions = new Map<string, Made<Decision>>();
  private readonly undone = new Set<string>();
  private readonly undoable: string[] = [];
  private redoable: string[] = [];

  add(entry: Entry<Decision>): void {
    if ('changes' in entry) {
      this.decisions.set(entry.id, entry);
      this.undoable.push(entry.id);
      this.redoable = [];
    } else if (entry.verb === 'undo') {
      this.undone.add(entry.target);
      remove(this.undoable, entry.target);
      if (!entry.inReset) this.redoable.push(entry.target);
    } else {
      // No id is listed twice, whatever a log holds.
      if (!this.undone.delete(entry.target)) remove(this.undoable, entry.target);
      this.redoable = this.redoable.filter((id) => id !== entry.target);
      this.undoable.push(entry.target);
    }
  }

  /** The decision that an undo, or a redo, would act on. */
  next(verb: 'undo' | 'redo'): Made<Decision> | undefined {
    return this.decisions.get((verb === 'undo' ? this.undoable : this.redoable).at(-1) ?? '');
  }

  /** Undone ones too. */
  all(): Made<Decision>[] {
    return [...this.decisions.values()];
  }

  /** The decisions that an undo, or a redo, takes along after `next`, since they are one step with it. */
  restOfStep(verb: 'undo' | 'redo'): string[] {
    const step = this.next(verb)?.step;
    if (!step) return [];
    const ids = verb === 'undo' ? this.undoable : this.redoable;
    const start = 1 + ids.findLastIndex((id) => this.decisions.get(id)?.step !== step);
    return ids.slice(start, -1).reverse();
  }

  /** The decisions in force, oldest first. */
  standing(): Made<Decision>[] {
    return [...this.decisions.values()].filter(({ id }) => !this.undone.has(id));
  }
}
