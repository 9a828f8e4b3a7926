import { untrack } from 'svelte';
import { SvelteSet } from 'svelte/reactivity';
import { replace } from 'svelte-spa-router';
import type { CropCard } from '../../../project/match/catalogue/cards.ts';
import type { Answer, Asking } from '../../../project/match/identify/identifying.ts';
import { messages } from '../../core/messages.svelte.ts';
import { Query } from '../../core/query.svelte.ts';
import type { Session } from '../../core/session.svelte.ts';
import { picked, type Drop } from '../../import/files.ts';
import { Pause } from '../pause.svelte.ts';

/** Which photo is being asked about: one from outside, a chosen crop, or else the next unidentified one. */
export class Question {
  /** A photo that is not in the project. */
  file = $state.raw<File>();
  asking = $state.raw<Asking>({});
  /** The crop whose photo is open in the crop editor, which outlasts the answers that its changes bring. */
  editing = $state.raw<CropCard>();
  /** The crops that the person moved on from. */
  readonly passed = new SvelteSet<string>();
  readonly query: Query<Answer | undefined>;
  /** Oldest first. One that an undo leaves unidentified comes back on screen. */
  private readonly decided: string[] = [];
  private hasLeft = false;
  private isAdding = $state(false);
  private readonly pause = new Pause();

  constructor(
    private readonly session: Session<'match'>,
    private readonly chosen: () => string | undefined,
  ) {
    const { commands } = session;
    const preset = $derived(session.overview.settings.options.preset);
    const hasWork = $derived(session.overview.unidentified > 0);
    this.query = new Query(
      () => (this.file ? this.askAbout(this.file) : this.next(chosen(), [...this.passed])),
      () => [session.time, preset, hasWork],
    );
    $effect(() => () => {
      this.hasLeft = true;
      commands.stopIdentifying().catch(() => undefined);
    });
  }

  /** What is on screen is about to be replaced. */
  get isStale(): boolean {
    return this.session.busy || this.query.loading || this.isAdding;
  }

  get canDecide(): boolean {
    return !this.isStale && !this.pause.isOn;
  }

  get hasDecided(): boolean {
    return this.decided.length > 0;
  }

  private async askAbout(file: File): Promise<Answer | undefined> {
    try {
      return await this.session.commands.identifyPhoto(file, this.asking);
    } catch (error) {
      if (this.file !== file) return;
      messages.problem(error);
      this.file = undefined;
    }
  }

  private async next(chosen: string | undefined, passed: string[]): Promise<Answer | undefined> {
    const { commands } = this.session;
    const wanted = chosen && (await commands.identifyCrop(chosen));
    if (wanted) return wanted;
    const waiting = (await commands.listUnidentified()).map(({ id }) => id).filter((crop) => !passed.includes(crop));
    const crop = this.decided.findLast((id) => waiting.includes(id)) ?? waiting.at(0);
    if (crop) return commands.identifyCrop(crop);
    await commands.startIdentifying();
  }

  /** Asks about the one file of a drop. */
  readonly take = async (drop: Drop): Promise<void> => {
    const files = [];
    for await (const batch of drop.batches()) if (files.push(...batch) > 1) break;
    if (files.length !== 1 || !(files[0].file instanceof File))
      return messages.problem(
        'Drop one photo here, to ask who it is. To add photos to the project, drop them on Photos.',
      );
    messages.clear();
    this.asking = {};
    this.file = files[0].file;
  };

  /** Adds the photo from outside, and asks about the same animal as a crop of the project. */
  async add({ photo, box, isInProject }: Answer): Promise<void> {
    const { file, session, asking } = this;
    if (!file) return;
    this.isAdding = true;
    try {
      if (!isInProject) await session.add(picked([file]));
      await session.commands.finished('import');
      const crop = await session.commands.cropUnder(photo, box);
      if (!crop) throw new Error(`“${file.name}” could not be added. Drop it on Photos to see why.`);
      const { view } = asking;
      if (view && !isInProject) await session.run((commands) => commands.describePhoto(crop, { view }));
      if (this.file !== file || this.hasLeft) return;
      await replace(session.path('identify', crop));
      this.file = undefined;
    } catch (error) {
      if (!this.hasLeft) messages.problem(error);
    } finally {
      this.isAdding = false;
    }
  }

  async moveOn(crop?: string): Promise<void> {
    if (crop) this.passed.add(crop);
    this.file = undefined;
    await this.unchoose();
  }

  /** Saves a decision about the crop on screen, after which the next one comes. */
  async decide(crop: string, work: () => Promise<unknown>): Promise<boolean> {
    if (!this.canDecide) return false;
    const done = await this.session.run(async () => {
      await work();
      this.pause.start();
      this.decided.push(crop);
      this.passed.delete(crop);
      await this.unchoose();
    });
    return !!done;
  }

  private async unchoose(): Promise<void> {
    if (untrack(this.chosen)) await replace(this.session.path('identify'));
  }
}
