import { group } from 'd3-array';
import { partition } from 'es-toolkit';
import type { Judged } from '../../../matching/decisions.ts';
import { Identities } from '../../../matching/identities.ts';
import type { Match } from '../parts.ts';
import { judge } from './verdicts.ts';

type ProposalParts = Match<'team' | 'crops' | 'journal' | 'identities' | 'settings'>;

interface Proposals {
  agreed: Judged[];
  disputed: { a: string; b: string }[];
}

const isSure = (answer: string): answer is 'same' | 'different' => answer === 'same' || answer === 'different';

/** The volunteers' answers on pairs that the curator has not judged: where they all agree, and where they do not. */
export function proposals(parts: ProposalParts): Proposals {
  const { team, crops, journal, identities } = parts;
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
    const isForCurator = verdict === 'same' && graph.needsCloseLook(a, b);
    if (isForCurator || answers.some((answer) => answer !== verdict)) found.disputed.push({ a, b });
    else if (!implied) found.agreed.push({ a, b, verdict, by: people.join(', ') });
  }
  return withoutMerges(parts, found);
}

/** Answers that would join two individuals only when taken together are the curator's to settle, all of them. */
function withoutMerges({ identities: { graph } }: Match<'identities'>, { agreed, disputed }: Proposals): Proposals {
  const matches = agreed.filter(({ verdict }) => verdict === 'same');
  const crops = new Set(matches.flatMap(({ a, b }) => [a, b]));
  const chains = new Identities(crops, matches);
  const byChain = group(crops, (crop) => chains.of(crop));
  const individualsIn = (chain: string[]) => new Set(chain.flatMap((crop) => graph.individualOf(crop) ?? []));
  const merging = new Set([...byChain.values()].filter((chain) => individualsIn(chain).size > 1).flat());
  const [held, free] = partition(agreed, ({ a, verdict }) => verdict === 'same' && merging.has(a));
  return { agreed: free, disputed: [...disputed, ...held.map(({ a, b }) => ({ a, b }))] };
}

export function teamReport(parts: ProposalParts) {
  const { agreed, disputed } = proposals(parts);
  /** An answer that was only accepted is the volunteer's, and says nothing of how the two agree. */
  function ownVerdict(key: string): string | undefined {
    const judged = parts.journal.state.verdicts.get(key);
    return judged?.by ? undefined : judged?.verdict;
  }
  return { people: parts.team.agreement(ownVerdict, isSure), agreed: agreed.length, disputed: disputed.length };
}

export function acceptAgreed(parts: ProposalParts): Promise<{ heldBack: number }> {
  return judge(parts, proposals(parts).agreed, 'accept');
}
