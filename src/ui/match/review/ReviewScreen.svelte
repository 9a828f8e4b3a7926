<script lang="ts">
  import { replace } from 'svelte-spa-router';
  import type { Verdict } from '../../../matching/decisions.ts';
  import type { PairView } from '../../../project/match/review/pair-view.ts';
  import Button from '../../components/Button.svelte';
  import NameField from '../../components/NameField.svelte';
  import Screen from '../../components/Screen.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, VERDICTS } from '../../core/wording.ts';
  import CropEditor from '../crops/CropEditor.svelte';
  import Lighting, { lightingFilter } from './Lighting.svelte';
  import MergeDialog from './MergeDialog.svelte';
  import NoPairs from './NoPairs.svelte';
  import { PairQueue } from './pair-queue.svelte.ts';
  import PairNotes from './PairNotes.svelte';
  import ReturnScreen from './ReturnScreen.svelte';
  import PairViewer from './PairViewer.svelte';
  import ReviewModes from './ReviewModes.svelte';

  /** `chosen` is two crop ids with a comma between; without it, the best open pair is shown. */
  let { chosen, onundo }: { chosen?: string; onundo: () => void } = $props();
  const session = getSession<'match'>();
  const { commands } = session;
  const wanted = $derived(chosen);
  let blink = $state(false);
  let marks = $state(false);
  let merging = $state(false);
  const isVolunteer = $derived(!!session.overview.settings.pack);
  let editing = $state<number>();

  const queue: PairQueue<PairView> = new PairQueue(session, async () => {
    const [a, b] = wanted?.split(',') ?? [];
    const picked = a && b ? await commands.viewPair(a, b) : undefined;
    if (picked) return picked;
    if (queue.isWaiting) return;
    const next = await commands.nextPair();
    return next && commands.viewPair(next.a, next.b);
  });
  const { query } = queue;
  const view = $derived(query.value);
  /** It goes with the next answer, and starts afresh with each pair. */
  let note = $derived(view?.note ?? '');
  const animal = $derived(session.overview.settings.options.preset === 'flukes' ? 'whale' : 'animal');
  const hint = $derived.by(() => {
    if (view?.verdict) return `You answered “${VERDICTS[view.verdict]}”. A new answer replaces that.`;
    if (blink) return 'One photo is laid on the other. On the same animal, the marks hold still.';
    if (marks)
      return view?.inliers.length
        ? `${count(view.inliers.length, 'mark')} in the same arrangement.`
        : 'No marks agree.';
    if (isVolunteer) return 'Look for the same marks and the same edge. Scroll or pinch to zoom both photos.';
    if (view?.probability !== undefined)
      return `Going by your verdicts, about ${Math.round(100 * view.probability)}% of pairs like this are the same.`;
    return 'The likeliest pair comes first. Scroll or pinch to zoom both photos, and drag to move them.';
  });

  async function judge(verdict: Verdict, keep?: string) {
    if (!view || query.loading) return;
    const [a, b] = view.sides.map(({ id }) => id);
    const [first, second] = view.sides.map(({ individual }) => individual?.id);
    const joinsIndividuals = verdict === 'same' && !!first && !!second && first !== second;
    // The first "Same" opens the dialog that shows both individuals, which then says whose id to keep.
    merging = joinsIndividuals && !isVolunteer && !keep;
    if (merging) return;
    await session.run(async () => {
      await commands.judge([
        { a, b, verdict, note: note.trim() || undefined, merge: joinsIndividuals ? { keep } : undefined },
      ]);
      if (wanted) await replace(session.path('review'));
    });
  }

  /** Pins the pair, or adjusting a crop would take it off the screen until it is matched again. */
  async function crop(image: number) {
    await replace(session.path('review', view?.sides.map(({ id }) => id).join()));
    editing = image;
  }
</script>

{#if view}
  {#if !isVolunteer}<PairNotes {view} {queue} isChosen={!!wanted} />{/if}
  {#if merging}<MergeDialog
      first={view.sides[0].id}
      second={view.sides[1].id}
      onmerge={(keep) => judge('same', keep)}
      onclose={() => (merging = false)}
    />{/if}
  <Screen title="Same {animal}?" {hint} busy={session.busy || query.loading}>
    {#snippet tools()}
      <Button look="quiet" keys={['B']} aria-pressed={blink} onclick={() => (blink = !blink)}>Blink</Button>
      <Button look="quiet" keys={['M']} aria-pressed={marks} onclick={() => (marks = !marks)}>Marks</Button>
      <Lighting />
      {#if !isVolunteer}
        <ReviewModes />
        <span class="note"><NameField bind:value={note} label="Note on this pair" placeholder="Note" shortcut /></span>
      {/if}
    {/snippet}
    {#key [view, blink]}<PairViewer
        {view}
        filter={lightingFilter()}
        {blink}
        {marks}
        oncrop={isVolunteer ? undefined : crop}
      />{/key}
    {#snippet actions()}
      <Button look="quiet" keys={['U']} repeats disabled={!session.overview.undo} onclick={onundo}>Undo</Button>
      <Button keys={['C']} onclick={() => judge('unsure')}>{VERDICTS.unsure}</Button>
      <Button look="danger" keys={['D']} onclick={() => judge('different')}>{VERDICTS.different}</Button>
      <Button look="primary" keys={['S']} onclick={() => judge('same')}>{VERDICTS.same}</Button>
    {/snippet}
  </Screen>
{:else if query.answered}
  {#if isVolunteer}<ReturnScreen />{:else}<NoPairs {queue} />{/if}
{/if}

{#if editing !== undefined}<CropEditor images={[editing]} start={0} onclose={() => (editing = undefined)} />{/if}

<style>
  .note {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    width: 170px;
  }
  @media (width < 700px) {
    .note {
      width: 56px;
    }
  }
</style>
