<script lang="ts">
  import type { IndividualCard } from '../../../project/match/catalogue/cards.ts';
  import { number } from '../../core/wording.ts';
  import type { Browsing } from './browsing.svelte.ts';
  import { choicesFor, NOT_RECORDED, ORDERS, type Field } from './filters.ts';

  let { individuals, fields, browsing }: { individuals: IndividualCard[]; fields: Field[]; browsing: Browsing } =
    $props();
  const { filter } = $derived(browsing);
  // A column can have a value for every individual, so its menu is made only once it is asked for.
  const offered = $derived(fields.filter(({ id, isOwnColumn }) => isOwnColumn && !(id in filter)));
  const shown = $derived(fields.filter((field) => !offered.includes(field)));

  function choose(id: string, value: string) {
    browsing.filter = { ...filter, [id]: value };
  }

  function addColumn({ currentTarget }: { currentTarget: HTMLSelectElement }) {
    choose(currentTarget.value, '');
    currentTarget.value = '';
  }
</script>

<div class="sideways" role="group" aria-label="Filters">
  {#each shown as field (field.id)}
    {const wanted = $derived(filter[field.id] ?? '')}
    <label class={{ chosen: wanted }}>
      <span class="clip">{field.name}{wanted && `: ${wanted.trim() || 'not recorded'}`}</span>
      <select aria-label={field.name} bind:value={() => wanted, (value) => choose(field.id, value)}>
        <option value="">Any</option>
        {#each choicesFor(field, individuals, fields, filter) as [value, having] (value)}
          <option {value}>{value === NOT_RECORDED ? 'Not recorded' : value} ({number(having)})</option>
        {/each}
      </select>
    </label>
  {/each}
  {#if offered.length > 0}
    <label>
      Your columns
      <select aria-label="Filter by one of your columns" onchange={addColumn}>
        <option value="" hidden></option>
        {#each offered as { id, name } (id)}<option value={id}>{name}</option>{/each}
      </select>
    </label>
  {/if}
  {#if fields.some(({ id }) => filter[id])}
    <button class="plain" onclick={() => (browsing.filter = {})}>Clear</button>
  {/if}
  <label class="order">
    {browsing.order}
    <select aria-label="Order" bind:value={browsing.order}>
      {#each Object.keys(ORDERS) as order (order)}<option>{order}</option>{/each}
    </select>
  </label>
</div>

<style>
  div {
    --cover: var(--page);
    flex: none;
    gap: 6px;
    padding: 4px var(--gutter) 8px;
    font-size: 0.87rem;
  }
  label {
    position: relative;
    display: flex;
    align-items: center;
    gap: 7px;
    max-width: 260px;
    height: calc(var(--control) - 6px);
    padding: 0 12px;
    border: 1px solid var(--line);
    border-radius: 20px;
    background: var(--surface);
  }
  label::after {
    content: '';
    flex: none;
    width: 6px;
    height: 6px;
    border: solid;
    border-width: 0 1.5px 1.5px 0;
    transform: translateY(-2px) rotate(45deg);
  }
  label:hover {
    border-color: var(--muted);
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
  .chosen {
    border-color: var(--accent);
    background: var(--accent-soft);
    color: var(--accent);
  }
  .order {
    margin-left: auto;
    border-color: transparent;
    background: none;
  }
  /* The browser's own menu lies unseen over its label, which can so be as short as what it says. */
  select {
    position: absolute;
    inset: 0;
    width: 100%;
    min-height: 0;
    opacity: 0;
    color: var(--text);
    cursor: pointer;
  }
  button {
    padding-inline: 8px;
    color: var(--accent);
  }
</style>
