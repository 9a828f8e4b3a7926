import type { Judged } from '../../../matching/decisions.ts';
import type { MatchProject } from '../match-project.ts';
import { judge } from './reviewing.ts';

const isSure = (answer: string): answer is 'same' | 'different' => answer === 'same' || answer === 'different';

/** The volunteers' answers on pairs that the curator has not judged: where they all agree, and where they do not. */
export function proposals(project: MatchProject): { agreed: Judged[]; disputed: { a: string; b: string }[] } {
  const { team, crops, journal, graph } = project;
  const found: ReturnType<typeof proposals> = { agreed: [], disputed: [] };
  for (const [key, votes] of [...team.votes].sort(([a], [b]) => a.localeCompare(b))) {
    const [a, b] = key.split(' ');
    const sure = [...votes].filter(([, answer]) => isSure(answer)).sort();
    if (!crops.has(a) || !crops.has(b) || sure.length === 0 || journal.state.verdicts.has(key)) continue;
    const [[, verdict], implied] = [sure[0] as [string, Judged['verdict']], graph.known(a, b)];
    // Joining two individuals is the curator's to do, with both in view.
    const isMerge = verdict === 'same' && !implied && graph.individualOf(a) && graph.individualOf(b);
    if (sure.some(([, answer]) => answer !== (implied ?? verdict)) || isMerge) found.disputed.push({ a, b });
    else if (!implied) found.agreed.push({ a, b, verdict, by: sure.map(([person]) => person).join(', ') });
  }
  return found;
}

export function teamReport(project: MatchProject) {
  const { agreed, disputed } = proposals(project);
  const people = project.team.agreement((key) => project.journal.state.verdicts.get(key)?.verdict, isSure);
  return { people, agreed: agreed.length, disputed: disputed.length };
}

export const acceptAgreed = (project: MatchProject): Promise<void> =>
  judge(project, proposals(project).agreed, 'accept');
