import { group, sort } from 'd3-array';
import type { Answers } from '../../formats/team-files.ts';
import type { StoredAnswers } from '../../storage/schema.ts';
import type { Table } from '../../storage/table.ts';

/** For each subject, what each person says of it. */
type Votes = Map<string, Map<string, string>>;

/** How many answers were the same, and how many were compared. */
export type Agreement = readonly [agreed: number, compared: number];

const TAG_LENGTH = 4;

/** Files of one moment are ordered by their content, so that the order of merging never matters. */
function isLater(file: Answers, held: Answers): boolean {
  if (file.at !== held.at) return file.at > held.at;
  return JSON.stringify(file).localeCompare(JSON.stringify(held)) > 0;
}

function agreementOf(pairs: [string, string | undefined][], counts: (answer: string) => boolean): Agreement {
  const compared = pairs.filter(([answer, other]) => other && counts(other) && counts(answer));
  return [compared.filter(([answer, other]) => answer === other).length, compared.length];
}

/** Other people's answers, which are proposals until this project's owner accepts them. */
export class Team {
  /** Changes with every merge. */
  version = 0;
  private readonly files: Map<string, StoredAnswers>;
  private cachedVotes?: Votes;

  constructor(
    files: StoredAnswers[] = [],
    private readonly store?: Table<string, StoredAnswers>,
  ) {
    this.files = new Map(files.map((file) => [file.device, file]));
  }

  /** Each device's latest file stands, so merging in any order, or twice, comes to the same. Resolves to whether it is news. */
  async merge(file: Answers): Promise<boolean> {
    const held = this.files.get(file.device);
    if (held && !isLater(file, held)) return false;
    await this.replace(file);
    return true;
  }

  get held(): StoredAnswers[] {
    return [...this.files.values()];
  }

  async replace(file: StoredAnswers): Promise<void> {
    await this.store?.put(file.device, file);
    this.files.set(file.device, file);
    this.cachedVotes = undefined;
    this.version++;
  }

  get votes(): Votes {
    this.cachedVotes ??= this.countVotes();
    return this.cachedVotes;
  }

  private countVotes(): Votes {
    const votes: Votes = new Map();
    const oldestFirst = sort(this.files.values(), (a, b) => a.at - b.at || a.device.localeCompare(b.device));
    const byName = group(oldestFirst, ({ person }) => person.toLowerCase());
    for (const { person: name, device, answers, dropped } of oldestFirst) {
      // Two people may type one name, so each project's answers stay its own.
      const hasNamesake = !dropped && byName.get(name.toLowerCase())!.length > 1;
      const person = hasNamesake ? `${name} (${device.slice(0, TAG_LENGTH)})` : name;
      for (const [subject, answer] of answers) {
        const byPerson = votes.get(subject) ?? new Map<string, string>();
        votes.set(subject, byPerson.set(person, answer));
      }
    }
    return votes;
  }

  /** How often each person agrees with the owner, and with the others, where both gave an answer that `counts`. */
  agreement(ownAnswer: (subject: string) => string | undefined, counts: (answer: string) => boolean = () => true) {
    const given = [...this.votes].flatMap(([subject, votes]) =>
      Array.from(votes, ([person, answer]) => ({ subject, votes, person, answer })),
    );
    const people = Array.from(
      group(given, ({ person }) => person),
      ([person, answers]) => {
        const besideOwner = answers.map(({ subject, answer }): [string, string | undefined] => [
          answer,
          ownAnswer(subject),
        ]);
        const besideOthers = answers.flatMap(({ votes, answer }) =>
          [...votes].filter(([other]) => other !== person).map(([, theirs]): [string, string] => [answer, theirs]),
        );
        return {
          person,
          answers: answers.length,
          withYou: agreementOf(besideOwner, counts),
          withOthers: agreementOf(besideOthers, counts),
        };
      },
    );
    return people.sort((a, b) => a.person.localeCompare(b.person));
  }
}
