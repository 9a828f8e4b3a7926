<script lang="ts">
  import Button from '../components/Button.svelte';
  import Screen from '../components/Screen.svelte';
  import ImageGrid from '../grid/ImageGrid.svelte';
  import { Selection } from '../grid/selection.svelte.ts';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { count, number } from '../wording.ts';
  import TeamScreen from './TeamScreen.svelte';

  const session = getSession<'sort'>();
  const next = new Query(session.commands.nextDispute, () => session.time);
  const selection = $derived(new Selection(next.value?.images));

  function settle(taken: Iterable<number>) {
    const dispute = next.value;
    if (dispute && !next.loading) void session.run((commands) => commands.settleDispute(dispute, [...taken]));
  }
</script>

{#if next.value}
  {const { mine, theirs, people, images } = $derived(next.value)}
  <Screen
    title="{theirs}, or {mine || 'something else'}?"
    hint="{people.join(' and ')} put {count(
      images.length,
      'image',
    )} under {theirs}. Select some to take that label for those alone."
    busy={session.busy || next.loading}
  >
    <ImageGrid {selection} />
    {#snippet actions()}
      <Button keys={['K']} onclick={() => settle([])}>{mine ? 'Keep my label' : 'Leave them'}</Button>
      <Button look="primary" keys={['A']} onclick={() => settle(selection.size > 0 ? selection.selected : images)}>
        Take theirs for {selection.size > 0 ? `the ${number(selection.size)} selected` : 'all'}
      </Button>
    {/snippet}
  </Screen>
{:else if next.answered}
  <TeamScreen />
{/if}
