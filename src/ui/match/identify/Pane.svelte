<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Box } from '../../../math/box.ts';
  import type { Source } from '../../../project/core/machine.ts';
  import { fitted, photoToPane } from '../crops/framing.ts';
  import PhotoLayers from '../crops/PhotoLayers.svelte';

  interface Props {
    source: Source | Promise<Source | undefined>;
    box: Box;
    alt: string;
    children: Snippet;
  }

  /** A box of a photo, as large as there is room for, above its caption. */
  let { source, box, alt, children }: Props = $props();
  let width = $state(0);
  let height = $state(0);
  const margin = $derived(0.02 * width);
  const framed = $derived(fitted(box, { width: width - 2 * margin, height: height - 2 * margin }));
</script>

<figure>
  <div bind:clientWidth={width} bind:clientHeight={height}>
    {#await source then found}
      {#if found && width > 0}
        <PhotoLayers sources={[found]} transform={photoToPane(box, { width, height }, margin)} {alt} />
        <span style:width="{framed.width}px" style:height="{framed.height}px"></span>
      {/if}
    {/await}
  </div>
  <figcaption>{@render children()}</figcaption>
</figure>

<style>
  figure {
    display: flex;
    flex-direction: column;
    min-width: 0;
    margin: 0;
  }
  div {
    position: relative;
    flex: 1;
    overflow: clip;
    border-radius: var(--radius);
    background: var(--backdrop);
  }
  /* What is around the box fades, since another animal may be there. */
  span {
    position: absolute;
    inset: 0;
    margin: auto;
    box-shadow: 0 0 0 100vmax color-mix(in srgb, var(--backdrop) 55%, transparent);
  }
  figcaption {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 42px;
    padding-left: 4px;
    font-size: 0.9rem;
    white-space: nowrap;
  }
  @media (width < 700px), (height < 500px) {
    figcaption {
      --control: 28px;
      height: 28px;
      font-size: 0.8rem;
    }
  }
</style>
