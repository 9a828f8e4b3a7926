<script lang="ts">
  import type { View } from '../../../matching/decisions.ts';
  import type { Answer } from '../../../project/match/identify/identifying.ts';
  import Button from '../../components/Button.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { dotted } from '../catalogue/wording.ts';
  import { VIEW_NAMES } from '../crops/grade-names.ts';
  import Pane from './Pane.svelte';
  import type { Question } from './question.svelte.ts';

  let { answer, question, onzoom }: { answer: Answer; question: Question; onzoom?: () => void } = $props();
  const session = getSession<'match'>();
  const { crop, name, source, box, animals } = $derived(answer);
  const disabled = $derived(!question.canDecide);
  /** A search for flukes covers no other view. */
  const hasViews = $derived(session.overview.settings.options.preset !== 'flukes');
  const caption = $derived(
    dotted(
      crop?.isAside && 'Set aside',
      animals.count > 1 && `Animal ${animals.place + 1} of ${animals.count}`,
      name,
      crop?.view && VIEW_NAMES[crop.view],
      crop?.date,
      crop?.place,
    ),
  );

  const setView = (view: View | '') => (question.asking = { ...question.asking, view: view || undefined });
  const showOther = () => (question.asking = { ...question.asking, place: animals.place + 1 });
</script>

<Pane {source} {box} alt={name}>
  <span class="grow clip">{caption}</span>
  {#if crop}
    <Button look="quiet" {disabled} onclick={() => (question.editing = crop)}>Crop…</Button>
    {#if onzoom}<Button look="quiet" keys={['Z']} disabled={question.isStale} onclick={onzoom}>Zoom</Button>{/if}
  {:else}
    {#if animals.count > 1}<Button look="quiet" keys={['O']} {disabled} onclick={showOther}>Other animal</Button>{/if}
    {#if hasViews || question.asking.view}
      <select aria-label="View" {disabled} bind:value={() => question.asking.view ?? '', setView}>
        <option value="">Any view</option>
        {#each Object.entries(VIEW_NAMES) as [value, name] (value)}<option {value}>{name}</option>{/each}
      </select>
    {/if}
  {/if}
</Pane>

<style>
  select {
    min-height: 0;
    padding-block: 2px;
  }
</style>
