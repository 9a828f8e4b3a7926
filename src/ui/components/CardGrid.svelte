<script lang="ts" generics="Item">
  import { range } from 'd3-array';
  import type { Snippet } from 'svelte';
  import { VList, type VListHandle } from 'virtua/svelte';
  import { isSmallScreen } from './device.ts';

  /** `card` is given an item, the width that it has, and its position. */
  let { items, card }: { items: Item[]; card: Snippet<[Item, number, number]> } = $props();
  const GAP = 10;
  const MARGIN = 40;
  const narrowest = $derived(isSmallScreen() ? 180 : 230);
  let width = $state(0);
  const columns = $derived(Math.max(1, Math.floor((width - MARGIN + GAP) / (narrowest + GAP))));
  const each = $derived(Math.floor((width - MARGIN + GAP) / columns) - GAP);
  let list = $state<VListHandle>();

  export const columnCount = (): number => columns;

  export function show(position: number): void {
    list?.scrollToIndex(Math.floor(position / columns), { align: 'nearest' });
  }
</script>

<div class="cards" bind:clientWidth={width}>
  {#if width > 0}
    <VList bind:this={list} data={range(0, items.length, columns)}>
      {#snippet children(start)}
        <div class="line" style:gap="{GAP}px" style:padding="{GAP / 2}px 0 {GAP / 2}px {MARGIN / 2}px">
          {#each items.slice(start, start + columns) as item, column (column)}{@render card(
              item,
              each,
              start + column,
            )}{/each}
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
