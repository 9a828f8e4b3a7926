<script lang="ts">
  import type { ImportOptions } from '../../project/import/queue.ts';
  import type { TablePlan } from '../../project/import/table-plans.ts';
  import type { Matches } from '../../project/sort/exchange/table-preview.ts';
  import { count, number } from '../core/wording.ts';

  let { plans, options = $bindable() }: { plans: TablePlan[]; options: ImportOptions } = $props();
  const WAYS = { file: 'file name', id: 'id' };

  function titleOf({ path, keys, sheets }: TablePlan): string {
    if (keys.length > 1) return `“${path}” and ${count(keys.length - 1, 'other table')} like it`;
    return sheets.length > 0 ? `“${path}” (${sheets.join(', ')})` : `“${path}”`;
  }

  function describeMatches({ rows, found, isPartial }: Matches): string {
    const all = isPartial ? `the first ${count(rows, 'row')}` : count(rows, 'row');
    return `${number(found)} of ${all} ${found === 1 ? 'finds' : 'find'} an image.`;
  }

  function choose({ keys }: TablePlan, join: string) {
    options = { ...options, ...Object.fromEntries(keys.map((key) => [key, join])) };
  }
</script>

{#each plans as plan (plan)}
  {const { joins, label, givesIds } = $derived(plan)}
  {const chosen = $derived(joins.find(({ join }) => join === options[plan.keys[0]]) ?? joins[0])}
  <div class="stack">
    <strong>{titleOf(plan)}</strong>
    {#if joins.length > 1}
      <label class="row">
        Find each row’s image by
        <select value={chosen.join} onchange={({ currentTarget }) => choose(plan, currentTarget.value)}>
          {#each joins as { join, heading } (join)}<option value={join}>{WAYS[join]}, in “{heading}”</option>{/each}
        </select>
      </label>
    {:else}
      <span>Each row finds its image by {WAYS[chosen.join]}, in “{chosen.heading}”.</span>
    {/if}
    <span class="muted">
      The first is <samp>{chosen.example}</samp>.
      {#if givesIds && chosen.join === 'file' && joins.length > 1}Each image takes its row’s id.{/if}
      {label ? `Labels come from “${label}”.` : 'No column has labels to sort by.'}
    </span>
    {#if chosen.matches}<span>{describeMatches(chosen.matches)}</span>{/if}
  </div>
{/each}

<style>
  div {
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }
  select {
    max-width: 100%;
  }
</style>
