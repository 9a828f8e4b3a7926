<script lang="ts" generics="Item">
  import { range } from 'd3-array';
  import { untrack, type Snippet } from 'svelte';
  import type { AriaAttributes, AriaRole } from 'svelte/elements';
  import { VList, type VListHandle } from 'virtua/svelte';
  import { isSmallScreen } from './device.ts';

  interface Props {
    items: Item[];
    /** It is given an item, the width that it has, and its position. */
    card: Snippet<[Item, number, number]>;
    /** The first item in view, which is where the grid starts. */
    first?: number;
    /** On a phone, two cards to a row. */
    compact?: boolean;
    /** For the element that scrolls. */
    attributes?: AriaAttributes & { role: AriaRole; tabindex: number };
  }

  let { items, card, first = $bindable(0), compact = false, attributes }: Props = $props();
  let list = $state<VListHandle>();
  const GAP = 10;
  const MARGIN = 40;
  const narrowestOnPhone = $derived(compact ? 140 : 180);
  const narrowest = $derived(isSmallScreen() ? narrowestOnPhone : 230);
  let width = $state(0);
  const columns = $derived(Math.max(1, Math.floor((width - MARGIN + GAP) / (narrowest + GAP))));
  const each = $derived(Math.floor((width - MARGIN + GAP) / columns) - GAP);

  $effect(() => {
    if (list) untrack(() => first > 0 && list!.scrollToIndex(Math.floor(first / columns)));
  });

  export const columnCount = (): number => columns;

  export function show(position: number): void {
    list?.scrollToIndex(Math.floor(position / columns), { align: 'nearest' });
  }
</script>

<div class="cards" bind:clientWidth={width}>
  {#if width > 0}
    <VList
      bind:this={list}
      {...attributes}
      data={range(0, items.length, columns)}
      onscroll={(offset) => (first = columns * list!.findItemIndex(offset))}
    >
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
