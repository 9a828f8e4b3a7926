<script lang="ts">
  import type { CropCard } from '../../../project/match/catalogue/cards.ts';
  import CropPicture from '../crops/CropPicture.svelte';

  /** Fills the width that it is given. `ratio` is that width over its height. */
  let { crop, ratio = 2 }: { crop?: CropCard; ratio?: number } = $props();
  let width = $state(0);
</script>

<span class="portrait muted" style:aspect-ratio={ratio} bind:clientWidth={width}>
  {#if !crop}
    No photo
  {:else if width > 0}
    <span class="fill"><CropPicture {crop} {width} height={width / ratio} /></span>
  {/if}
</span>

<style>
  .portrait {
    position: relative;
    display: grid;
    place-items: center;
    width: 100%;
    overflow: hidden;
    border-radius: 6px;
    background: var(--backdrop);
    font-size: 0.85rem;
  }
  .fill {
    position: absolute;
    inset: 0;
  }
</style>
