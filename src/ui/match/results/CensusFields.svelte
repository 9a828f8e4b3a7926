<script lang="ts">
  import type { ResultsSummary } from '../../../project/match/results/summary.ts';
  import type { CensusChoice } from './census.svelte.ts';

  let { census, summary }: { census: CensusChoice; summary: ResultsSummary } = $props();
  const { quality = 0, singles = false } = $derived(census.current);

  const VIEWS = {
    fluke: 'Flukes only',
    left: 'Left sides only',
    right: 'Right sides only',
    other: 'Other views only',
    unknown: 'Photos with no view',
  };
</script>

<div class="row">
  {#if summary.views.length > 1}
    <select aria-label="View" bind:value={() => summary.view, (view) => census.change({ view })}>
      {#each summary.views as view (view)}<option value={view}>{VIEWS[view]}</option>{/each}
    </select>
  {/if}
  <select aria-label="Quality threshold" bind:value={() => quality, (quality) => census.change({ quality })}>
    <option value={0}>Photos of any quality</option>
    {#each [2, 3, 4, 5] as least (least)}<option value={least}>Graded {least} or better</option>{/each}
  </select>
  <label>
    <input type="checkbox" bind:checked={() => singles, (singles) => census.change({ singles })} />
    Count a searched photo with no match as an animal seen once
  </label>
</div>
{#if summary.view === 'unknown' && summary.animals.length > 0}
  <p class="muted">
    These photos have no view. If they show both sides of your animals, set their views under Photos, or one animal may
    count as two.
  </p>
{/if}
