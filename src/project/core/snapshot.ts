import { cloneDeepWith } from 'es-toolkit';

/** The snapshot stays this many decisions behind, so that many undos in a row are quick. */
const LAG = 200;

/** Typed arrays, sets of image numbers and lists of frozen entries are most of a state. They need no deep copy. */
function copyWhole(value: unknown): unknown {
  if (value instanceof Uint32Array || value instanceof Uint8Array || value instanceof Float32Array)
    return value.slice();
  if (Array.isArray(value) && value.every(Object.isFrozen)) return value.slice();
  if (value instanceof Set && typeof value.values().next().value !== 'object') return new Set(value);
}

/** The state as it was some decisions ago. An undo starts from it, and not from the beginning of the log. */
export class Snapshot<State extends { apply(decision: Decision): void }, Decision> {
  private state?: State;
  private folded: Decision[] = [];

  constructor(private readonly fold: (decisions: Decision[]) => State) {}

  /** For when the state would be another one even with the same decisions, as when images are added. */
  forget(): void {
    this.state = undefined;
    this.folded = [];
  }

  /** Moves up to where it should be behind these decisions, and returns its state. */
  follow(decisions: Decision[]): State {
    if (this.folded.some((decision, i) => decision !== decisions[i])) this.forget();
    this.state ??= this.fold([]);
    for (const decision of decisions.slice(this.folded.length, -LAG)) {
      this.state.apply(decision);
      this.folded.push(decision);
    }
    return this.state;
  }

  /** A state of its own for these decisions. */
  stateAfter(decisions: Decision[]): State {
    if (decisions.length <= LAG) return this.fold(decisions);
    const state = cloneDeepWith(this.follow(decisions), copyWhole);
    for (const decision of decisions.slice(this.folded.length)) state.apply(decision);
    return state;
  }
}
