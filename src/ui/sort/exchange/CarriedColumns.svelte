<script lang="ts">
  import type { SvelteSet } from 'svelte/reactivity';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';

  let { chosen }: { chosen: SvelteSet<string> } = $props();
  const names = new Query(getSession<'sort'>().commands.listColumns);
</script>

{#if names.value?.length}
  <details>
    <summary>Add imported columns to it{chosen.size > 0 ? ` (${chosen.size})` : ''}</summary>
    <div>
      {#each names.value as name (name)}
        <label class="clip" title={name}>
          <input
            type="checkbox"
            bind:checked={() => chosen.has(name), (on) => (on ? chosen.add(name) : chosen.delete(name))}
          />
          {name}
        </label>
      {/each}
    </div>
  </details>
{/if}

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(200px, 1fr));
    grid-auto-rows: 26px;
    max-height: 220px;
    margin-top: 8px;
    overflow-y: auto;
  }
</style>
