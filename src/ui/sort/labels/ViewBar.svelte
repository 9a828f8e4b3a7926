<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Condition, Field, View } from '../../../project/sort/labels/filtering.ts';
  import Button from '../../components/Button.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';

  let { view = $bindable() }: { view: View } = $props();
  const session = getSession<'sort'>();
  const columns = new Query(session.commands.listColumns);
  const { conditions = [], order } = $derived(view);
  /** The choice stays while it is in use, even once the predictions are gone. */
  const hasScores = $derived(
    !!session.overview.prediction || [...conditions, order].some((choice) => choice?.field === 'score'),
  );

  function change(index: number, part: Partial<Condition>) {
    view = { ...view, conditions: conditions.with(index, { ...conditions[index], ...part }) };
  }

  /** What was typed for another field may be hidden now, so it must not go on applying. */
  function filterBy(index: number, field: Field) {
    view = { ...view, conditions: conditions.with(index, { field }) };
  }

  function sortBy(field: Field | '', descending = false) {
    view = { ...view, order: field ? { field, descending } : undefined };
  }
</script>

{#snippet fields()}
  <option value="label">Label</option>
  {#if hasScores}<option value="score">Score</option>{/if}
  <option value="size">Size in pixels</option>
  <option value="id">Id</option>
  <option value="source">Source</option>
  {#each columns.value ?? [] as name (name)}<option value="column:{name}">{name}</option>{/each}
{/snippet}

<section class="stack" aria-label="Filter and sort">
  {#each conditions as { field, text, least, most }, index (index)}
    <div class="row">
      <select aria-label="Filter by" bind:value={() => field, (field) => filterBy(index, field)}>
        {@render fields()}
      </select>
      {#if field !== 'size' && field !== 'score'}
        <input
          aria-label="Contains"
          placeholder="contains"
          list={field === 'label' ? 'names' : undefined}
          value={text}
          onchange={({ currentTarget }) => change(index, { text: currentTarget.value })}
        />
      {/if}
      {#if field === 'size' || field === 'score' || field.startsWith('column:')}
        {#each [['least', 'at least', least], ['most', 'at most', most]] as const as [bound, name, value] (bound)}
          <input
            type="number"
            step="any"
            aria-label={name}
            placeholder={name}
            {value}
            onchange={({ currentTarget: input }) =>
              change(index, { [bound]: input.value ? input.valueAsNumber : undefined })}
          />
        {/each}
      {/if}
      <Button
        look="icon"
        aria-label="Remove this filter"
        onclick={() => (view = { ...view, conditions: conditions.toSpliced(index, 1) })}
      >
        <X size={17} />
      </Button>
    </div>
  {/each}
  <div class="row">
    <Button repeats onclick={() => (view = { ...view, conditions: [...conditions, { field: 'label' }] })}>
      Add a filter
    </Button>
    <label>
      Sort by
      <select bind:value={() => order?.field ?? '', (field) => sortBy(field, order?.descending)}>
        <option value="">Chance</option>
        {@render fields()}
      </select>
    </label>
    {#if order}
      <label>
        <input type="checkbox" bind:checked={() => order.descending, (down) => sortBy(order.field, down)} /> Largest first
      </label>
    {/if}
  </div>
</section>

<style>
  section {
    gap: 8px;
    margin: 0 var(--gutter) 8px;
    padding: 10px;
    border-radius: 10px;
    background: var(--sunken);
  }
  select {
    width: 200px;
  }
  input[type='number'] {
    width: 8em;
  }
  @media (width < 700px), (height < 500px) {
    section {
      --control: 32px;
      gap: 4px;
      min-height: 48px;
      margin-bottom: 2px;
      padding: 4px;
      overflow-y: auto;
      font-size: 0.85rem;
      flex: 0 1 auto;
    }
    .row {
      gap: 4px;
    }
    select,
    input:not([type='checkbox']) {
      width: 7.5em;
    }
  }
</style>
