import type { Judged } from '../../../matching/decisions.ts';
import type { Match } from '../parts.ts';
import { judge } from './verdicts.ts';

type ProposalParts = Match<'team' | 'crops' | 'journal' | 'identities' | 'settings'>;

interface Proposals {
  agreed: Judged[];
  disputed: { a: string; b: string }[];
}

const isSure = (answer: string): answer is 'same' | 'different' => answer === 'same' || answer === 'different';

/** The volunteers' answers on pairs that the curator has not judged: where they all agree, and where they do not. */
export function proposals({ team, crops, journal, identities }: ProposalParts): Proposals {
  const { graph } = identities;
  const found: Proposals = { agreed: [], disputed: [] };
  for (const [key, votes] of [...team.votes].sort(([a], [b]) => a.localeCompare(b))) {
    const [a, b] = key.split(' ');
    const sure = [...votes].filter(([, answer]) => isSure(answer)).sort();
    if (!crops.canCompare(a, b) || sure.length === 0 || journal.state.verdicts.has(key)) continue;
    const people = sure.map(([person]) => person);
    const answers = sure.map(([, answer]) => answer as Judged['verdict']);
    const implied = graph.known(a, b);
    const verdict = implied ?? answers[0];
    // Joining two individuals is the curator's to do, with both in view.
    const isMerge = verdict === 'same' && !implied && graph.individualOf(a) && graph.individualOf(b);
    if (isMerge || answers.some((answer) => answer !== verdict)) found.disputed.push({ a, b });
    else if (!implied) found.agreed.push({ a, b, verdict, by: people.join(', ') });
  }
  return found;
}

export function teamReport(parts: ProposalParts) {
  const { agreed, disputed } = proposals(parts);
  const people = parts.team.agreement((key) => parts.journal.state.verdicts.get(key)?.verdict, isSure);
  return { people, agreed: agreed.length, disputed: disputed.length };
}

export function acceptAgreed(parts: ProposalParts): Promise<{ heldBack: number }> {
  return judge(parts, proposals(parts).agreed, 'accept');
}
