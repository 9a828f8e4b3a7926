<script lang="ts" generics="Item">
  import { range } from 'd3-array';
  import type { Snippet } from 'svelte';
  import { VList } from 'virtua/svelte';
  import { isSmallScreen } from './device.ts';

  /** `card` is given an item and the width that it has. */
  let { items, card }: { items: Item[]; card: Snippet<[Item, number]> } = $props();
  const GAP = 10;
  const MARGIN = 40;
  const narrowest = $derived(isSmallScreen() ? 180 : 230);
  let width = $state(0);
  const columns = $derived(Math.max(1, Math.floor((width - MARGIN + GAP) / (narrowest + GAP))));
  const each = $derived(Math.floor((width - MARGIN + GAP) / columns) - GAP);
</script>

<div class="cards" bind:clientWidth={width}>
  {#if width > 0}
    <VList data={range(0, items.length, columns)}>
      {#snippet children(start)}
        <div class="line" style:gap="{GAP}px" style:padding="{GAP / 2}px 0 {GAP / 2}px {MARGIN / 2}px">
          {#each items.slice(start, start + columns) as item, column (column)}{@render card(item, each)}{/each}
        </div>
      {/snippet}
    </VList>
  {/if}
</div>

<style>
  .cards {
    flex: 1;
    min-height: 0;
  }
  .line {
    display: flex;
  }
</style>
