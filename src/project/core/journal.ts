import { nanoid } from 'nanoid';
import pLimit from 'p-limit';
import type { DecisionLog } from '../../storage/decision-log.ts';
import type { Entry, Reversal, Stamp, StoredDecision } from '../../storage/schema.ts';
import { History } from './history.ts';
import { Snapshot } from './snapshot.ts';

type Body = Reversal | (StoredDecision & { reversals?: Reversal[] });

const SNAPSHOT_EVERY = 100;

const inverseOf = (reversal: Reversal): Reversal => ({ ...reversal, verb: reversal.verb === 'undo' ? 'redo' : 'undo' });

/** What one kind of project makes of its decisions. */
export interface Ledger<State, Decision> {
  fold(decisions: Decision[]): State;
  store(decision: Decision): StoredDecision;
  revive(stored: StoredDecision): Decision;
  /** A decision that changes nothing, which marks a reset in the log. */
  reset: Decision;
  /** Called as each decision, undo or redo begins. */
  deciding?(): void;
  /** The one number that the home screen shows. */
  tally(state: State): number;
}

/**
 * The decision log and the state that follows from it. The state changes only after the entry is on disk. With no
 * log, as in a rehearsal, nothing is stored.
 */
export class Journal<State extends { apply(decision: Decision): void }, Decision extends { changes: unknown[] }> {
  state: State;
  history = new History<Decision>();
  /** The latest Lamport time, so it also tells whether anything was decided since. */
  time = 0;
  /** When each entry was made, oldest first. */
  stamps: Pick<Stamp, 'time' | 'at'>[] = [];
  protected readonly snapshot: Snapshot<State, Decision>;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly log: DecisionLog | undefined,
    private readonly ledger: Ledger<State, Decision>,
    private readonly device: string,
    private readonly changed: () => void,
  ) {
    this.state = ledger.fold([]);
    this.snapshot = new Snapshot((decisions) => ledger.fold(decisions));
  }

  load(): Promise<void> {
    return this.inTurn(async () => {
      const log = (await this.log?.read()) ?? [];
      this.history = new History();
      for (const entry of log) this.remember(entry);
      this.stamps = log.map(({ time, at }) => ({ time, at }));
      this.time = log.at(-1)?.time ?? 0;
      this.state = this.snapshot.stateAfter(this.history.standing());
      this.saveTally();
    });
  }

  /** `make` runs in turn with every other decision, so it sees their results. It may find nothing to decide. */
  decide(make: (state: State) => Decision | undefined | Promise<Decision | undefined>): Promise<void> {
    this.ledger.deciding?.();
    return this.inTurn(async () => {
      const decision = await make(this.state);
      if (decision) await this.commit([decision]);
    });
  }

  /** For decisions that need not see each other's results. They are stored together, and undone one by one. */
  decideAll(decisions: Decision[]): Promise<void> {
    return this.inTurn(() => this.commit(decisions));
  }

  /** Undoes or redoes the latest decision that can be, and returns it. */
  reverse(verb: Reversal['verb']): Promise<Decision | undefined> {
    this.ledger.deciding?.();
    return this.inTurn(async () => {
      const target = this.history.next(verb);
      if (!target) return;
      const along = target.reversals ?? [];
      const reversals = verb === 'redo' ? along : along.map(inverseOf).reverse();
      const rest = this.history.restOfStep(verb).map((id): Reversal => ({ verb, target: id }));
      await this.appendAndFold([...reversals, { verb, target: target.id }, ...rest]);
      return target;
    });
  }

  /**
   * Undoes and redoes until the decisions in force are those that were at that time, as one step to undo. Resolves to
   * whether there was anything to reverse.
   */
  returnTo(time: number): Promise<boolean> {
    return this.inTurn(async () => {
      const then = new History();
      for (const entry of await this.log!.read(time)) then.add(entry);
      const wanted = new Set(then.standing().map(({ id }) => id));
      const standing = new Set(this.history.standing().map(({ id }) => id));
      // An earlier reset changed nothing itself, so it need not be undone.
      const earlierResets = this.history.standing().filter(({ reversals }) => reversals);
      const resets = new Set(earlierResets.map(({ id }) => id));
      const toUndo = [...standing].filter((id) => !wanted.has(id)).reverse();
      const toRedo = [...wanted].filter((id) => !standing.has(id));
      const reversals = [
        ...toUndo.map((target): Reversal => ({ verb: 'undo', target, inReset: true })),
        ...toRedo.map((target): Reversal => ({ verb: 'redo', target, inReset: true })),
      ];
      if (reversals.every(({ target }) => resets.has(target))) return false;
      await this.appendAndFold([...reversals, { ...this.ledger.store(this.ledger.reset), reversals }]);
      return true;
    });
  }

  private async commit(decisions: Decision[]): Promise<void> {
    const entries = await this.append(decisions.map((decision) => this.ledger.store(decision)));
    for (const [i, { id, device, time, at }] of entries.entries()) {
      const made = { ...decisions[i], id, device, time, at };
      this.history.add(made);
      this.state.apply(made);
    }
    this.advance(entries.length);
    if (this.log && this.time % SNAPSHOT_EVERY === 0) this.snapshot.follow(this.history.standing());
  }

  private async appendAndFold(bodies: Body[]): Promise<void> {
    for (const entry of await this.append(bodies)) this.remember(entry);
    this.state = this.snapshot.stateAfter(this.history.standing());
    this.advance(bodies.length);
  }

  private remember(entry: Entry<StoredDecision>): void {
    this.history.add('changes' in entry ? { ...entry, ...this.ledger.revive(entry) } : entry);
  }

  /** All of them or none. */
  private async append(bodies: Body[]): Promise<Entry<StoredDecision>[]> {
    const entries = bodies.map((body, i) => ({
      id: nanoid(),
      device: this.device,
      time: this.time + 1 + i,
      at: Date.now(),
      ...body,
    }));
    await this.log?.append(entries);
    for (const { time, at } of entries) this.stamps.push({ time, at });
    return entries;
  }

  private advance(entries = 1): void {
    this.time += entries;
    this.changed();
    this.saveTally();
  }

  private saveTally(): void {
    const at = this.stamps.at(-1)?.at;
    if (!at) return;
    const tally = { done: this.ledger.tally(this.state), at };
    // Only the home screen reads it, so a decision neither waits for it nor fails with it.
    this.log?.saveTally(tally).catch(() => undefined);
  }
}
