import { MatchState, type MatchDecision } from '../../matching/decisions.ts';
import type { DecisionLog } from '../../storage/decision-log.ts';
import { Journal, type Ledger } from '../core/journal.ts';

export type MatchJournal = Journal<MatchState, MatchDecision>;

const LEDGER: Ledger<MatchState, MatchDecision> = {
  fold: (decisions) => new MatchState(decisions),
  store: (decision) => decision,
  revive: (stored) => stored as MatchDecision,
  reset: { verb: 'reset', changes: [] },
  tally: ({ verdicts }) => [...verdicts.values()].filter(({ verdict }) => verdict === 'same').length,
};

export async function openJournal(log: DecisionLog, device: string, changed: () => void): Promise<MatchJournal> {
  const journal = new Journal(log, LEDGER, device, changed);
  await journal.load();
  return journal;
}
