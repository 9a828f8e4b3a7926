<script lang="ts">
  import { boxToPhoto } from '../../math/box.ts';
  import type { Photo } from '../../project/match/photos.ts';
  import { messages } from '../messages.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { cssMatrix } from './framing.ts';

  let { photo, width, onclick }: { photo: Photo; width: number; onclick: () => void } = $props();
  const { thumbnails } = getSession();
  const image = $derived(photo.image);
</script>

<button class={['plain', { aside: photo.aside }]} style:width="{width}px" {onclick}>
  <span class="picture" style:height="{Math.round(0.56 * width)}px">
    {#await thumbnails.get(image).catch(messages.problem) then thumbnail}<img src={thumbnail?.url} alt="" />{/await}
    <svg viewBox="0 0 {photo.width} {photo.height}" aria-hidden="true">
      {#each photo.crops as { id, box } (id)}
        <rect width="1" height="1" transform={cssMatrix(boxToPhoto(box, { width: 1, height: 1 }))} />
      {/each}
    </svg>
  </span>
  <span class="name clip muted">{photo.aside ? 'Set aside: ' : ''}{photo.path}</span>
</button>

<style>
  span {
    display: block;
  }
  .picture {
    position: relative;
    overflow: hidden;
    border-radius: 6px;
    background: var(--backdrop);
  }
  button:hover .picture {
    outline: 2px solid var(--accent);
  }
  img,
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    object-fit: contain;
  }
  .aside img {
    opacity: 0.25;
  }
  rect {
    fill: none;
    stroke: var(--mark);
    stroke-width: 2;
    vector-effect: non-scaling-stroke;
  }
  .name {
    font-size: 0.8rem;
  }
</style>
