import type { Decision, Entry, Stamp } from './decisions.ts';

export type Stamped = Stamp & Decision;

/** Reads undo and redo out of the append-only log. */
export class History {
  private readonly decisions = new Map<string, Stamped>();
  private readonly undone = new Set<string>();
  private undoable: string[] = [];
  private redoable: string[] = [];

  add(entry: Entry): void {
    if ('changes' in entry) {
      this.decisions.set(entry.id, entry);
      this.undoable.push(entry.id);
      this.redoable = [];
    } else if (entry.verb === 'undo') {
      this.undone.add(entry.target);
      this.undoable = this.undoable.filter((id) => id !== entry.target);
      this.redoable.push(entry.target);
    } else {
      this.undone.delete(entry.target);
      this.redoable = this.redoable.filter((id) => id !== entry.target);
      this.undoable.push(entry.target);
    }
  }

  /** The decision that an undo, or a redo, would act on. */
  next(verb: 'undo' | 'redo'): Stamped | undefined {
    return this.decisions.get((verb === 'undo' ? this.undoable : this.redoable).at(-1) ?? '');
  }

  /** The decisions in force, oldest first. */
  standing(): Stamped[] {
    return [...this.decisions.values()].filter(({ id }) => !this.undone.has(id));
  }
}
