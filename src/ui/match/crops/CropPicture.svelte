<script lang="ts">
  import type { CropCard } from '../../../project/match/catalogue/cards.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { fitted, photoToPane } from './framing.ts';
  import PhotoLayers from './PhotoLayers.svelte';

  let { crop, width, height }: { crop: CropCard; width: number; height: number } = $props();
  const { commands } = getSession<'match'>();
  const size = $derived(fitted(crop.box, { width, height }));
  const id = $derived(crop.id);
  // If the crop has just gone, this is about to leave the screen too.
  const source = $derived(commands.cropSource(id).catch(() => undefined));
</script>

<span class="room" style:width="{width}px" style:height="{height}px" title={crop.path}>
  <span class="crop" style:width="{size.width}px" style:height="{size.height}px">
    {#await source then found}
      {#if found}<PhotoLayers sources={[found]} transform={photoToPane(crop.box, size)} alt={crop.path} />{/if}
    {/await}
  </span>
</span>

<style>
  .room {
    flex: none;
    display: grid;
    place-items: center;
    overflow: hidden;
    border-radius: 6px;
    background: var(--backdrop);
  }
  .crop {
    position: relative;
    overflow: clip;
  }
</style>
