import { group } from 'd3-array';
import { readAnswers, writeAnswers, type Answers } from '../../formats/team-files.ts';
import { checkedName } from './names.ts';
import type { Project } from '../project.ts';

/** Other people's answers, which are proposals until this project's owner accepts them. */
export class Team {
  /** Changes with every merge. */
  version = 0;
  private files = new Map<string, Answers>();
  private known?: Map<string, Map<string, string>>;

  constructor(files: Answers[] = []) {
    for (const file of files) this.merge(file);
  }

  /** Each device's latest file stands, so merging in any order, or twice, comes to the same. Returns whether it is news. */
  merge(file: Answers): boolean {
    const held = this.files.get(file.device);
    if (held && (file.at - held.at || JSON.stringify(file).localeCompare(JSON.stringify(held))) <= 0) return false;
    this.files.set(file.device, file);
    this.known = undefined;
    this.version++;
    return true;
  }

  /** For each subject, what each person says of it. */
  get votes(): Map<string, Map<string, string>> {
    if (this.known) return this.known;
    const votes = new Map<string, Map<string, string>>();
    for (const { person, answers } of [...this.files.values()].sort(
      (a, b) => a.at - b.at || a.device.localeCompare(b.device),
    )) {
      for (const [subject, answer] of answers)
        votes.set(subject, (votes.get(subject) ?? new Map<string, string>()).set(person, answer));
    }
    return (this.known = votes);
  }

  /** How often each person agrees with the owner, and with the others, where both gave a real answer. */
  agreement(own: (subject: string) => string | undefined, counts: (answer: string) => boolean = () => true) {
    const said = [...this.votes].flatMap(([subject, votes]) =>
      Array.from(votes, ([person, answer]) => ({ subject, votes, person, answer })),
    );
    return [...group(said, ({ person }) => person)]
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([person, all]) => {
        const tally = (others: (one: (typeof said)[number]) => (string | undefined)[]) => {
          const compared = all.flatMap((one) =>
            others(one).flatMap((other) => (other && counts(other) && counts(one.answer) ? other === one.answer : [])),
          );
          return [compared.filter(Boolean).length, compared.length] as const;
        };
        return {
          person,
          answers: all.length,
          withYou: tally(({ subject }) => [own(subject)]),
          withOthers: tally(({ votes }) =>
            [...votes].filter(([other]) => other !== person).map(([, answer]) => answer),
          ),
        };
      });
  }
}

export async function exportAnswers(project: Project, typed: string): Promise<Blob> {
  const person = checkedName(typed);
  if (!person) throw new Error('Enter your name first, so that the file says whose it is.');
  await project.configure({ person });
  const { kind, device } = project.settings;
  return writeAnswers({ kind, device, person, at: Date.now(), answers: await project.answers() });
}

export async function mergeAnswers(
  project: Project,
  blob: Blob,
): Promise<{ person: string; answers: number; isNews: boolean }> {
  const file = await readAnswers(blob);
  const { settings, decisions } = project;
  if (file.kind !== settings.kind)
    throw new Error(`That file is from a ${file.kind} project, and this is a ${settings.kind} project.`);
  if (file.device === settings.device) throw new Error('That file was saved from this very project.');
  const answers = file.answers.filter(([subject]) => project.concerns(subject)).length;
  if (answers === 0) throw new Error('Nothing in that file is about this project’s images.');
  const isNews = new Team(await decisions.read.get('proposals', file.device).then((held) => held && [held])).merge(
    file,
  );
  if (isNews)
    await decisions.write(['proposals'], (writing) => [writing.objectStore('proposals').put(file, file.device)]);
  project.team.merge(file);
  project.changed();
  return { person: file.person, answers, isNews };
}
