<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import Button from '../components/Button.svelte';
  import { number } from '../core/wording.ts';
  import type { Selection } from './selection.svelte.ts';

  let { selection, children, ...rest }: { selection: Selection } & ComponentProps<typeof Button> = $props();
  const showsMore = $derived(selection.hasMoreToShow);
</script>

<!-- The main button under a grid. It shows the rest of a page before it takes the page. -->
<Button
  {...rest}
  look="primary"
  disabled={rest.disabled && !showsMore}
  onclick={showsMore ? () => selection.showMore() : rest.onclick}
>
  <span class="labels">
    <span class={{ waiting: showsMore }}>{@render children()}</span>
    {#if showsMore}<span>Show {number(selection.unshown)} more</span>{/if}
  </span>
  {#if selection.unshown > 0 && !showsMore}<span>({number(selection.unshown)} unseen)</span>{/if}
</Button>

<style>
  .labels {
    display: grid;
    grid-template-columns: minmax(0, auto);
    min-width: 0;
  }
  .labels > span {
    grid-area: 1 / 1;
  }
  /* It keeps its room, so that no button moves under the finger when it appears. */
  .waiting {
    visibility: hidden;
  }
</style>
