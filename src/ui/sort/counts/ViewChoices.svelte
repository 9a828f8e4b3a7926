<script lang="ts">
  import type { Results } from '../../../project/sort/counts/charts.ts';
  import type { ResultsView } from '../../../project/sort/counts/selection.ts';
  import { QUANTITY_NAMES } from './amounts.ts';

  /** The lists show what the `results` are of, which differs from the `view` when a choice no longer exists. */
  let { view = $bindable(), results }: { view: ResultsView; results: Results } = $props();
  const { quantities, levels, groups } = $derived(results.choices);
</script>

<div class="row">
  <select aria-label="Measure" bind:value={() => results.quantity, (quantity) => (view.quantity = quantity)}>
    {#each quantities as value (value)}<option {value}>{QUANTITY_NAMES[value]}</option>{/each}
  </select>
  {#if levels.length > 0}
    <select
      aria-label="Level"
      bind:value={
        () => ((view.level ?? 0) > levels.length ? 0 : (view.level ?? 0)), (level) => (view.level = level || undefined)
      }
    >
      <option value={0}>Every label</option>
      {#each levels as examples, place (place)}<option value={place + 1}>Level {place + 1}: {examples}</option>{/each}
    </select>
  {/if}
  {#if groups.length > 0}
    <select aria-label="Cruise" bind:value={() => results.group ?? '', (group) => (view.group = group)}>
      <option value="">All cruises</option>
      {#each groups as group (group)}<option>{group}</option>{/each}
    </select>
  {/if}
  <span class="row">
    <label><input type="checkbox" bind:checked={view.isLivingOnly} /> Living only</label>
    <label><input type="checkbox" bind:checked={view.isValidatedOnly} /> Validated only</label>
  </span>
</div>

<style>
  div {
    font-size: 0.9rem;
  }
  select {
    max-width: 190px;
  }
</style>
