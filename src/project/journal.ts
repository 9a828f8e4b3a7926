import { nanoid } from 'nanoid';
import pLimit from 'p-limit';
import type { Database } from '../storage/database.ts';
import type { Reversal, Stamp, StoredDecision } from '../storage/schema.ts';
import { History } from './history.ts';

/** What one kind of project makes of its decisions. */
export interface Ledger<State, Decision> {
  fold(decisions: Decision[]): State;
  store(decision: Decision): StoredDecision;
  revive(stored: StoredDecision): Decision;
  /** Called as each decision begins. */
  deciding?(): void;
  /** The one number that the home screen shows. */
  tally(state: State): number;
}

/**
 * The decision log and the state that follows from it. The state changes only after the entry is on disk. With no
 * database, nothing is stored.
 */
export class Journal<State extends { apply(decision: Decision): void }, Decision extends { changes: unknown[] }> {
  state: State;
  history = new History<Decision>();
  /** The latest Lamport time, so it also tells whether anything was decided since. */
  time = 0;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly database: Database<'decisions'> | undefined,
    private readonly ledger: Ledger<State, Decision>,
    private readonly device: string,
    private readonly changed: () => void,
  ) {
    this.state = ledger.fold([]);
  }

  load(): Promise<void> {
    return this.inTurn(async () => {
      const log = (await this.database?.read.getAll('log')) ?? [];
      this.history = new History();
      for (const entry of log)
        this.history.add('changes' in entry ? { ...entry, ...this.ledger.revive(entry) } : entry);
      this.time = log.at(-1)?.time ?? 0;
      this.state = this.ledger.fold(this.history.standing());
    });
  }

  /** `make` runs in turn with every other decision, so it sees their results. */
  decide(make: (state: State) => Decision | Promise<Decision>): Promise<void> {
    this.ledger.deciding?.();
    return this.inTurn(async () => {
      const decision = await make(this.state);
      const [{ id, device, time, at }] = await this.append(this.ledger.store(decision));
      this.history.add({ id, device, time, at, ...decision });
      this.state.apply(decision);
      this.advance();
    });
  }

  /** Undoes or redoes the latest decision that can be, and returns it. */
  reverse(verb: Reversal['verb']): Promise<Decision | undefined> {
    return this.inTurn(async () => {
      const target = this.history.next(verb);
      if (!target) return;
      await this.reverseAll([{ verb, target: target.id }]);
      return target;
    });
  }

  /** Undoes and redoes until the decisions in force are those that were at that time. */
  returnTo(time: number): Promise<void> {
    return this.inTurn(async () => {
      const then = new History();
      for (const entry of await this.database!.read.getAll('log', IDBKeyRange.upperBound([time, []]))) then.add(entry);
      const [wanted, standing] = [then, this.history].map((history) => new Set(history.standing().map(({ id }) => id)));
      const reversals = [
        ...[...standing].reverse().flatMap((target) => (wanted.has(target) ? [] : ({ verb: 'undo', target } as const))),
        ...[...wanted].flatMap((target) => (standing.has(target) ? [] : ({ verb: 'redo', target } as const))),
      ];
      await this.reverseAll(reversals);
    });
  }

  private async reverseAll(reversals: Reversal[]): Promise<void> {
    for (const entry of await this.append(...reversals)) this.history.add(entry);
    this.state = this.ledger.fold(this.history.standing());
    this.advance(reversals.length);
  }

  /** All of them or none. */
  private async append<Body extends StoredDecision | Reversal>(...bodies: Body[]): Promise<(Stamp & Body)[]> {
    const entries = bodies.map((body, i) => ({
      id: nanoid(),
      device: this.device,
      time: this.time + 1 + i,
      at: Date.now(),
      ...body,
    }));
    await this.database?.write(['log'], (writing) =>
      entries.map((entry) => writing.objectStore('log').add(entry, [entry.time, entry.device])),
    );
    return entries;
  }

  private advance(entries = 1): void {
    this.time += entries;
    this.changed();
    const tally = { done: this.ledger.tally(this.state), at: Date.now() };
    // Only the home screen reads it, so a decision neither waits for it nor fails with it.
    this.database
      ?.write(['tally'], (writing) => [writing.objectStore('tally').put(tally, 'project')])
      .catch(() => undefined);
  }
}
