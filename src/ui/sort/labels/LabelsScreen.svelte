<script lang="ts">
  import { sum } from 'd3-array';
  import { SvelteSet } from 'svelte/reactivity';
  import { VList } from 'virtua/svelte';
  import type { LabelRow } from '../../../project/sort/labels/label-tree.ts';
  import Button from '../../components/Button.svelte';
  import Screen from '../../components/Screen.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import AllDone from '../loop/AllDone.svelte';
  import { routeOf } from './label-route.ts';
  import LabelLine from './LabelLine.svelte';

  const session = getSession<'sort'>();
  const tree = new Query(session.commands.labelTree, () => session.time);
  const rows = $derived(tree.value ?? []);
  const { unnamed } = $derived(session.overview);
  const folded = new SvelteSet<string>();
  let search = $state('');

  const keyOf = ({ path }: LabelRow) => routeOf(path);
  const top = $derived(rows.filter(({ depth }) => depth === 0));
  const validated = $derived(sum(top, (row) => row.validated));
  const predicted = $derived(sum(top, (row) => row.predicted));

  const shown = $derived.by(() => {
    const text = search.trim().toLowerCase();
    if (text)
      return rows.filter(({ name, above }) => [...above, name].some((part) => part.toLowerCase().includes(text)));
    const open = [];
    for (let index = 0; index < rows.length; index++) {
      open.push(rows[index]);
      if (folded.has(keyOf(rows[index]))) index += rows[index].descendants;
    }
    return open;
  });

  function toggle(row: LabelRow) {
    if (!folded.delete(keyOf(row))) folded.add(keyOf(row));
  }
</script>

{#if rows.length > 0}
  <Screen
    title={count(validated + predicted, 'labelled image')}
    hint="{number(validated)} validated and {number(
      predicted,
    )} predicted. A row counts all that is under it. Choose one to see its images."
    busy={tree.loading}
  >
    {#snippet tools()}
      <input type="search" aria-label="Find a label" placeholder="Find a label" bind:value={search} />
    {/snippet}
    <div class="rows">
      <VList data={shown} getKey={keyOf}>
        {#snippet children(row)}
          <LabelLine {row} isFlat={!!search.trim()} isFolded={folded.has(keyOf(row))} ontoggle={() => toggle(row)} />
        {/snippet}
      </VList>
    </div>
    {#snippet actions()}
      {#if shown.length === 0}<span class="muted">No label matches.</span>{/if}
      {#if unnamed > 0}
        <Button look="primary" keys={['N']} onclick={() => session.go('name')}>Name {count(unnamed, 'cluster')}</Button>
      {:else}
        <Button keys={['N']} onclick={() => session.go('name')}>Arrange the clusters</Button>
      {/if}
    {/snippet}
  </Screen>
{:else if tree.answered}
  <AllDone title="There are no labels yet" />
{/if}

<style>
  .rows {
    flex: 1;
    min-height: 84px;
    border-top: 1px solid var(--line);
  }
</style>
