<script lang="ts">
  import type { CropCard } from '../../../project/match/catalogue/cards.ts';
  import { count } from '../../core/wording.ts';
  import Portrait from './Portrait.svelte';

  /** The first is shown large. */
  let { crops }: { crops: CropCard[] } = $props();
  const SHOWN = 13;
</script>

<span class="photos">
  {#each crops.slice(0, SHOWN) as crop (crop.id)}<span><Portrait {crop} /></span>{:else}<span><Portrait /></span>{/each}
</span>
{#if crops.length > SHOWN}<span class="muted">and {count(crops.length - SHOWN, 'more photo')}</span>{/if}

<style>
  .photos {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 160px), 1fr));
    gap: 6px;
  }
  .photos > :first-child {
    grid-column: 1 / -1;
  }
</style>
