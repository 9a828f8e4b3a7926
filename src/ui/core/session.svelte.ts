import { createContext } from 'svelte';
import { push } from 'svelte-spa-router';
import type { Commands, Kind } from '../../project/commands.ts';
import type { Dropped, ImportOptions } from '../../project/import/queue.ts';
import type { Survey } from '../../project/import/survey.ts';
import type { MatchOverview } from '../../project/match/overview.ts';
import type { SortOverview } from '../../project/sort/overview.ts';
import { commandsOf, leaveProject, openProject, rejoinProject } from '../../workers/client.ts';
import { ANSWERS, CLASSIFIER, PROJECT_FILE, type Drop } from '../import/files.ts';
import { messages } from './messages.svelte.ts';
import { Refresher } from './refresher.ts';
import { Thumbnails } from './thumbnails.ts';
import { count } from './wording.ts';

/** A model or a head that is dropped alone is offered for use, and not imported. */
const OFFERED = /^[^/]*\.(onnx|baleen-head)$/i;

type Overview<Of extends Kind> = { sort: SortOverview; match: MatchOverview }[Of];
type Step<Of extends Kind> = Overview<Of>['next'] | 'audit' | 'team' | 'labels' | 'samples' | 'export';

export interface Confirmation {
  name: string;
  found: Survey;
  /** Names in a zip decide what it holds, so the drop is looked through again once they can be read. */
  survey: (options: ImportOptions) => Promise<Survey>;
  /** With nothing, the drop is discarded. */
  answer: (options?: ImportOptions) => void;
}

/** The open project, as the screens see it. */
export class Session<Of extends Kind = Kind> {
  readonly commands: Commands<Of>;
  readonly thumbnails: Thumbnails;
  status = $state<'opening' | 'open' | 'elsewhere' | 'failed'>('opening');
  problem = $state('');
  /** Set once the status is `open`. */
  overview = $state.raw() as Overview<Of>;
  /** Changes with each decision, and not with a job's progress, so that screens ask again only when they must. */
  readonly time = $derived(this.overview?.time);
  /** A decision is being saved. */
  busy = $state(false);
  /** How many files of a drop have been handed over so far. */
  gathered = $state<number>();
  confirming = $state.raw<Confirmation>();
  /** A file of Baleen's own, or a model, that waits for the person to say what to do with it. */
  offered = $state.raw<File>();
  /** Set by a screen on which a drop means something other than adding to the project. */
  ownDrop = $state.raw<{ label: string; onfiles: (drop: Drop) => void }>();
  opened: Promise<void>;
  private readonly refresher = new Refresher(() => this.refresh());
  private hasLeft = false;
  private handing = Promise.resolve();

  constructor(readonly id: string) {
    this.commands = commandsOf(id) as Commands<Of>;
    this.thumbnails = new Thumbnails(this.commands);
    this.opened = this.open(false);
  }

  async open(takeOver: boolean): Promise<void> {
    this.status = 'opening';
    try {
      const free = await openProject(this.id, takeOver, (notice) => {
        if (notice === 'taken') this.status = 'elsewhere';
        else if (notice === 'changed') this.refresher.afterChange();
        else if (notice === 'progressed') this.refresher.afterProgress();
        else this.fail('Baleen stopped unexpectedly. Reload the page; your work is saved.');
      });
      if (free) await this.refresh();
      this.status = free ? 'open' : 'elsewhere';
    } catch (error) {
      this.fail((error as Error).message);
    }
  }

  private fail(problem: string): void {
    this.problem = problem;
    this.status = 'failed';
  }

  /** Call it while the project is on screen. Once it is not, its jobs go on but another tab may open it unasked. */
  show(): () => void {
    if (this.hasLeft) {
      rejoinProject(this.id).then((isFree) => {
        if (!isFree) this.status = 'elsewhere';
      }, messages.problem);
    }
    return () => {
      this.hasLeft = true;
      leaveProject(this.id).catch(messages.problem);
    };
  }

  private async refresh(): Promise<void> {
    const overview = (await this.commands.overview()) as Overview<Of>;
    // Answers can overtake each other. Before the first, `time` is undefined and so nothing is older.
    const isOlder = overview.time < this.time;
    if (!isOlder) this.overview = overview;
  }

  /** Runs a decision and resolves, once it is saved, to its result; or shows why it failed and resolves to nothing. */
  async run<T>(work: (commands: Commands<Of>) => Promise<T>): Promise<{ result: T } | undefined> {
    if (this.busy) return;
    this.busy = true;
    try {
      const result = await work(this.commands);
      await this.refresh();
      messages.clear();
      return { result };
    } catch (error) {
      return messages.problem(error);
    } finally {
      this.busy = false;
    }
  }

  /** Unless its `options` are settled, a drop with more in it than images is first shown to the person. */
  add({ name, batches }: Drop, options?: ImportOptions): Promise<void> {
    return this.handOver(async () => {
      const answers: Dropped[] = [];
      const projects: Dropped[] = [];
      const isSort = this.overview.settings.kind === 'sort';
      for await (const files of batches()) {
        const [{ path, file }] = files;
        if (files.length === 1 && OFFERED.test(path) && isSort) {
          this.offered = file as File;
          continue;
        }
        answers.push(...files.filter(({ path }) => ANSWERS.test(path)));
        projects.push(...files.filter(({ path }) => PROJECT_FILE.test(path)));
        const classifier = isSort ? files.find(({ path }) => CLASSIFIER.test(path)) : undefined;
        if (classifier) this.offered = classifier.file as File;
        const rest = files.filter((file) => file !== classifier);
        const others = rest.filter(({ path }) => !ANSWERS.test(path) && !PROJECT_FILE.test(path));
        await this.commands.gatherFiles(others);
        this.gathered = (this.gathered ?? 0) + others.length;
      }
      if (this.gathered) {
        const chosen = options ?? (await this.confirm(name));
        if (chosen) await this.commands.importFiles(chosen);
        else await this.commands.discardFiles();
      }
      if (answers.length > 0) await this.mergeAll(answers);
      if (projects.length > 0)
        throw new Error(
          `“${projects[0].path}” is a project of its own, and was left out. Drop it on the first screen.`,
        );
    });
  }

  /** A screen that shows the import's report need not be left for one that does. */
  reportsOnScreen = 0;

  get isImporting(): boolean {
    return this.overview.jobs.some(({ kind }) => kind === 'import');
  }

  merge(file: File): Promise<void> {
    return this.mergeAll([{ path: file.name, file }]);
  }

  /** Takes other people's answers in as proposals, and shows them. One message covers all the files. */
  private async mergeAll(files: Dropped[]): Promise<void> {
    const notes: string[] = [];
    const problems: string[] = [];
    for (const { path, file = new Blob() } of files) {
      try {
        const { isNews, answers, person } = await this.commands.mergeAnswers(file);
        notes.push(isNews ? `Merged ${count(answers, 'answer')} from ${person}.` : `“${path}” has nothing new.`);
      } catch (error) {
        problems.push(`“${path}” was not merged. ${(error as Error).message}`);
      }
    }
    if (problems.length > 0) messages.problem([...problems, ...notes].join(' '));
    else messages.note(notes.join(' '));
    if (notes.length === 0) return;
    await this.refresh();
    await this.go('team');
  }

  private async confirm(name: string): Promise<ImportOptions | undefined> {
    const survey = this.commands.surveyFiles;
    const found = await survey({});
    const { bins, runs, ecotaxa, tables, features, trees, raw, undecoded } = found;
    if (bins + runs + ecotaxa + tables + features + trees + raw + undecoded.length === 0) return {};
    const chosen = await new Promise<ImportOptions | undefined>((answer) => {
      this.confirming = { name, found, survey, answer };
    });
    this.confirming = undefined;
    // The report is there, with the labels that wait to be taken.
    const isReported = ecotaxa + tables + trees > 0 && this.overview.settings.kind === 'sort';
    if (chosen && isReported && this.reportsOnScreen === 0) await this.go('images');
    return chosen;
  }

  addSample(): Promise<void> {
    return this.handOver(this.commands.importSample);
  }

  /** Drops are handed over one after another, or their files would mix. */
  private handOver(work: () => Promise<void>): Promise<void> {
    this.handing = this.handing.then(async () => {
      try {
        this.gathered = 0;
        await this.opened;
        await work();
        await this.refresh();
      } catch (error) {
        messages.problem(error);
        // What was handed over before the failure must not join the next drop.
        this.commands.discardFiles().catch(() => undefined);
      } finally {
        this.gathered = undefined;
      }
    });
    return this.handing;
  }

  path(step: Step<Of>, item?: string): string {
    return `/project/${this.id}/${step}${item ? `/${item}` : ''}`;
  }

  go(step: Step<Of>, item?: string): Promise<void> {
    return push(this.path(step, item));
  }
}

let current: Session | undefined;

/** A project stays open, and its jobs go on, until another is opened. */
export function sessionFor(id: string): Session {
  if (current?.id === id && ['opening', 'open'].includes(current.status)) return current;
  current = new Session(id);
  return current;
}

/** Whether a reload would cut something short that cannot resume by itself. */
export function isMidway(): boolean {
  if (!current) return false;
  const isImporting = current.overview?.jobs.some(({ kind }) => kind === 'import') ?? false;
  return current.busy || current.gathered !== undefined || isImporting;
}

export function forgetSession(id: string): void {
  if (current?.id === id) current = undefined;
}

const [getContext, setSession] = createContext<Session>();
export { setSession };

/** A screen names the kind of project that it belongs to. */
export const getSession = <Of extends Kind = Kind>() => getContext() as Session<Of>;
