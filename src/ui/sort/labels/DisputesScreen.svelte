<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Screen from '../../components/Screen.svelte';
  import AcceptButton from '../../grid/AcceptButton.svelte';
  import ImageGrid from '../../grid/ImageGrid.svelte';
  import { Selection } from '../../grid/selection.svelte.ts';
  import { showRest } from '../../grid/show-rest.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import LabelButton from './LabelButton.svelte';
  import TeamScreen from './TeamScreen.svelte';

  const session = getSession<'sort'>();
  const next = new Query(session.commands.nextDispute, () => session.time);
  const selection = $derived(new Selection(next.value?.images));

  function settle(taken: Iterable<number>) {
    const dispute = next.value;
    // Settling answers for every image on the page, taken or not.
    if (selection.hasMoreToShow) return showRest(selection);
    if (dispute && !next.loading)
      void session.run((commands) => commands.settleDispute(dispute, [...taken], [...selection.seen]));
  }
</script>

{#if next.value}
  {const { mine, theirs, people, images } = $derived(next.value)}
  {const proposal = $derived(`${people.join(' and ')} put ${count(images.length, 'image')} under ${theirs}`)}
  <Screen
    title="{theirs}, or {mine || 'something else'}?"
    hint="{proposal}. Select some to take that label for those alone."
    busy={session.busy || next.loading}
  >
    <ImageGrid {selection} />
    {#snippet actions()}
      <Button keys={['K']} onclick={() => settle([])}>{mine ? 'Keep my label' : 'Leave them'}</Button>
      {#if selection.size > 0}
        <LabelButton {selection} />
        <Button look="primary" keys={['A']} onclick={() => settle(selection.selected)}>
          Take theirs for the {number(selection.size)} selected
        </Button>
      {:else}
        <AcceptButton {selection} keys={['A']} onclick={() => settle(images)}>Take theirs for all</AcceptButton>
      {/if}
    {/snippet}
  </Screen>
{:else if next.answered}
  <TeamScreen />
{/if}
