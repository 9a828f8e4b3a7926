import { createContext } from 'svelte';
import { push } from 'svelte-spa-router';
import type { Commands, Kind } from '../project/commands.ts';
import type { Dropped } from '../project/import/queue.ts';
import type { Survey } from '../project/import/survey.ts';
import type { MatchOverview } from '../project/match/overview.ts';
import type { SortOverview } from '../project/sort/overview.ts';
import { commandsOf, openProject } from '../workers/client.ts';
import type { Drop } from './files.ts';
import { messages } from './messages.svelte.ts';
import { Thumbnails } from './thumbnails.ts';
import { count } from './wording.ts';

const REFRESH_MS = 200;
/** Dropped alone, these are not for importing. */
const OFFERED = /^[^/]*\.(onnx|baleen-head)$/i;

type Overview<Of extends Kind> = { sort: SortOverview; match: MatchOverview }[Of];
type Step<Of extends Kind> = Overview<Of>['next'] | 'audit' | 'team';

interface Choices {
  encoding?: string;
}

export interface Confirmation {
  name: string;
  found: Survey;
  /** With nothing, the drop is discarded. */
  answer: (choices?: Choices) => void;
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
  trueSize = $state(false);
  /** A file of Baleen's own, or a model, that waits for the person to say what to do with it. */
  offered = $state.raw<File>();
  opened: Promise<void>;
  private refreshing = false;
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
        else if (notice === 'changed') this.refreshSoon();
        else
          [this.status, this.problem] = ['failed', 'Baleen stopped unexpectedly. Reload the page; your work is saved.'];
      });
      if (free) await this.refresh();
      this.status = free ? 'open' : 'elsewhere';
    } catch (error) {
      this.problem = (error as Error).message;
      this.status = 'failed';
    }
  }

  private async refresh(): Promise<void> {
    const overview = (await this.commands.overview()) as Overview<Of>;
    if (!(overview.time < this.time)) this.overview = overview;
  }

  private refreshSoon(): void {
    if (this.refreshing) return;
    this.refreshing = true;
    setTimeout(() => {
      this.refreshing = false;
      this.refresh().catch(() => undefined);
    }, REFRESH_MS);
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

  /** Unless it is `confirmed`, a drop with more in it than images is first shown to the person. */
  add({ name, batches }: Drop, confirmed?: Choices): Promise<void> {
    return this.handOver(async () => {
      for await (const files of batches()) {
        const [{ path, file }] = files;
        if (/\.baleen-(pack|backup|lesson)$/i.test(path))
          throw new Error('That file is a project of its own. Drop it on the first screen.');
        if (files.length === 1 && OFFERED.test(path) && this.overview.settings.kind === 'sort')
          return void (this.offered = file as File);
        const isAnswers = ({ path }: Dropped) => /\.baleen-verdicts$/i.test(path);
        for (const answers of files.filter(isAnswers)) await this.merge(answers.file!);
        if (files.every(isAnswers)) continue;
        await this.commands.gatherFiles(files.filter((other) => !isAnswers(other)));
        this.gathered = (this.gathered ?? 0) + files.length;
      }
      if (!this.gathered) return;
      const choices = confirmed ?? (await this.confirm(name));
      await (choices ? this.commands.importFiles(choices.encoding) : this.commands.discardFiles());
    });
  }

  /** Takes someone's answers in as proposals, and shows them. */
  async merge(file: Blob): Promise<void> {
    const merged = (await this.run((commands) => commands.mergeAnswers(file)))?.result;
    if (!merged) return;
    messages.note(
      merged.isNews ? `Merged ${count(merged.answers, 'answer')} from ${merged.person}` : 'That file has nothing new.',
    );
    await this.go('team');
  }

  private async confirm(name: string): Promise<Choices | undefined> {
    const found = await this.commands.surveyFiles();
    if (found.bins + found.ecotaxa + found.tables + found.features + found.trees + found.raw === 0) return {};
    const choices = await new Promise<Choices | undefined>((answer) => (this.confirming = { name, found, answer }));
    this.confirming = undefined;
    return choices;
  }

  addSample(): Promise<void> {
    return this.handOver(this.commands.importSample);
  }

  /** Drops are handed over one after another, or their files would mix. */
  private handOver(work: () => Promise<void>): Promise<void> {
    return (this.handing = this.handing.then(async () => {
      try {
        this.gathered = 0;
        await this.opened;
        await work();
        await this.refresh();
      } catch (error) {
        messages.problem(error);
      } finally {
        this.gathered = undefined;
      }
    }));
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
  if (current?.id === id && current.status !== 'failed') return current;
  return (current = new Session(id));
}

/** Whether a reload would cut something short that cannot resume by itself. */
export const isMidway = (): boolean =>
  !!current &&
  (current.busy || current.gathered !== undefined || !!current.overview?.jobs.some(({ kind }) => kind === 'import'));

export function forgetSession(id: string): void {
  if (current?.id === id) current = undefined;
}

const [getContext, setSession] = createContext<Session>();
export { setSession };

/** A screen names the kind of project that it belongs to. */
export const getSession = <Of extends Kind = Kind>() => getContext() as Session<Of>;
