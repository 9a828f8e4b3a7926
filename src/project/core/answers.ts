import { readAnswers, writeAnswers, type Answers } from '../../formats/team-files.ts';
import { checkedName } from './names.ts';
import type { Core } from './parts.ts';
import type { CommonSettings } from './settings.ts';

// Verdict files: how one person's answers reach another's project.

/** A subject is an image or a pair of crops, named in a way that is the same on every machine. */
export async function exportAnswers(
  settings: CommonSettings,
  typedName: string,
  answers: [subject: string, answer: string][],
): Promise<Blob> {
  const person = checkedName(typedName);
  if (!person) throw new Error('Enter your name first, so that the file says whose it is.');
  await settings.change({ person });
  const { kind, device } = settings.current;
  return writeAnswers({ kind, device, person, at: Date.now(), answers });
}

export interface Merged {
  person: string;
  /** How many of the answers are about this project. */
  answers: number;
  isNews: boolean;
}

export async function mergeAnswers(
  { settings, team }: Core<'team'> & { settings: CommonSettings },
  blob: Blob,
  isHere: (subject: string) => boolean,
  inOwnTerms?: (answers: Answers['answers']) => Promise<Answers['answers']>,
): Promise<Merged> {
  const file = await readAnswers(blob);
  const { kind, device } = settings.current;
  if (file.kind !== kind) throw new Error(`That file is from a ${file.kind} project, and this is a ${kind} project.`);
  if (file.device === device) throw new Error('That file was saved from this very project.');
  if (inOwnTerms) file.answers = await inOwnTerms(file.answers);
  const answers = file.answers.filter(([subject]) => isHere(subject)).length;
  if (answers === 0) throw new Error('Nothing in that file is about this project’s images.');
  const isNews = await team.merge(file);
  if (isNews) await settings.revise();
  return { person: file.person, answers, isNews };
}
