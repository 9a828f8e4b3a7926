import { MatchState, type MatchChange, type MatchDecision } from '../../matching/decisions.ts';
import type { DecisionLog } from '../../storage/decision-log.ts';
import { Journal, type Ledger } from '../core/journal.ts';

export class MatchJournal extends Journal<MatchState, MatchDecision> {
  /** The changes that must go before these, whichever command makes them. */
  prerequisites: (changes: MatchChange[]) => MatchChange[] = () => [];

  override decide(make: Parameters<Journal<MatchState, MatchDecision>['decide']>[0]): Promise<void> {
    return super.decide(async (state) => {
      const decision = await make(state);
      return decision && { ...decision, changes: [...this.prerequisites(decision.changes), ...decision.changes] };
    });
  }
}

const LEDGER: Ledger<MatchState, MatchDecision> = {
  fold: (decisions) => new MatchState(decisions),
  store: (decision) => decision,
  revive: (stored) => stored as MatchDecision,
  reset: { verb: 'reset', changes: [] },
  tally: ({ verdicts }) => [...verdicts.values()].filter(({ verdict }) => verdict === 'same').length,
};

export async function openJournal(log: DecisionLog, device: string, changed: () => void): Promise<MatchJournal> {
  const journal = new MatchJournal(log, LEDGER, device, changed);
  await journal.load();
  return journal;
}
