<script lang="ts">
  import Thumb from '../../grid/Thumb.svelte';

  let { images, side }: { images: number[]; side: number } = $props();
  const GAP = 4;
  let width = $state(0);
  const shown = $derived(images.slice(0, Math.floor((width + GAP) / (side + GAP))));
</script>

<span class="examples" bind:clientWidth={width} style:gap="{GAP}px" style:height="{side}px">
  {#each shown as image (image)}<Thumb {image} {side} />{/each}
</span>

<style>
  .examples {
    flex: 1;
    display: flex;
    min-width: 0;
    overflow: hidden;
  }
</style>
