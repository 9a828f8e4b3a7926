import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';
import type { Commands } from '../../project/commands.ts';
import type { TextField } from '../components/fields.ts';
import { messages } from './messages.svelte.ts';
import type { Session } from './session.svelte.ts';

type AllCommands = Commands<'sort'> & Commands<'match'>;
type Saver =
  | 'configure'
  | 'describePublication'
  | 'renameCluster'
  | 'renameBranch'
  | 'describeIndividual'
  | 'describeEncounter'
  | 'describePhoto';

type DraftsOf<Table> = {
  [Name in Saver & keyof Table]: Table[Name] extends (...values: infer Values) => unknown ? [Name, ...Values] : never;
}[Saver & keyof Table];

/** The command that would save some typing, with its arguments. It is plain data, so that it can outlive the page. */
export type Draft = DraftsOf<Commands<'sort'>> | DraftsOf<Commands<'match'>>;

type Project = Pick<Session, 'id' | 'commands'>;

const keyOf = ({ id }: Project) => `baleen/draft/${id}`;

/** Resolves to whether it was saved. Not through `session.run`, which would drop it while the last is being saved. */
export function saveDraft(project: Project, [name, ...values]: Draft): Promise<boolean> {
  const command = (project.commands as AllCommands)[name] as (...values: unknown[]) => Promise<unknown>;
  return command(...values).then(
    () => true,
    (error: unknown) => messages.problem(error) ?? false,
  );
}

async function save(project: Project, stored: string): Promise<void> {
  await saveDraft(project, JSON.parse(stored) as Draft);
  // By now the person may be typing in the next field.
  if (localStorage.getItem(keyOf(project)) === stored) localStorage.removeItem(keyOf(project));
}

/** Saves what was being typed when the page was reloaded or closed. */
export function saveLeftDraft(project: Project): void {
  const stored = localStorage.getItem(keyOf(project));
  if (stored) void save(project, stored);
}

/** Saves a field's text when the person leaves the field, the screen or the page. */
export function savedOnLeaving(project: Project, draftOf: (text: string) => Draft): Attachment<TextField> {
  return (field) => {
    let before: string | undefined;
    let stored: string | undefined;

    function rememberText() {
      before ??= field.value;
    }

    function keep() {
      stored = field.value === before ? undefined : JSON.stringify(draftOf(field.value));
      if (stored) localStorage.setItem(keyOf(project), stored);
      else localStorage.removeItem(keyOf(project));
    }

    function leave() {
      if (stored) void save(project, stored);
      stored = undefined;
      before = undefined;
    }

    const removers = [
      on(field, 'beforeinput', rememberText),
      on(field, 'input', keep),
      on(field, 'change', leave),
      on(field, 'blur', leave),
    ];
    return () => {
      for (const remove of removers) remove();
      leave();
    };
  };
}
