<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import Button from '../components/Button.svelte';
  import { number } from '../wording.ts';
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
  {#if showsMore}
    Show {number(selection.unshown)} more
  {:else}
    {@render children()}
    {#if selection.unshown > 0}<span>({number(selection.unshown)} unseen)</span>{/if}
  {/if}
</Button>
