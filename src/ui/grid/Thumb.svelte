<script lang="ts">
  import type { Thumbnail } from '../../project/core/thumbnails.ts';
  import { messages } from '../core/messages.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';

  interface Props {
    image: number;
    side: number;
    /** For true relative size: the length, in the image's own pixels, that fills the square. */
    fullLength?: number;
    /** Called when the image has been drawn and most of it is in view. */
    onseen?: () => void;
  }

  let { image, side, fullLength, onseen }: Props = $props();
  const session = getSession();
  /** Beyond this, enlarging a speck gives only blur. */
  const LARGEST_ENLARGEMENT = 4;
  let loaded = $state(false);

  function length({ width, height }: Thumbnail) {
    const longer = Math.max(width, height);
    const scale = fullLength ? side / fullLength : LARGEST_ENLARGEMENT;
    return `${Math.min(side, longer * scale)}px`;
  }

  function watch(element: Element) {
    if (!loaded || !onseen) return;
    const report = onseen;
    const observer = new IntersectionObserver(
      (entries) => {
        if (entries.some(({ intersectionRatio }) => intersectionRatio >= 0.5)) report();
      },
      { threshold: 0.5 },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }
</script>

<span style:width="{side}px" style:height="{side}px">
  {#await session.thumbnails.get(image).catch(messages.problem) then thumbnail}
    {#if thumbnail}
      {const size = $derived(length(thumbnail))}
      <img
        src={thumbnail.url}
        alt=""
        draggable="false"
        style:width={size}
        style:height={size}
        onload={() => (loaded = true)}
        {@attach watch}
      />
    {/if}
  {/await}
</span>

<style>
  span {
    flex: none;
    display: grid;
    place-items: center;
    overflow: hidden;
    border-radius: 6px;
    background: var(--backdrop);
  }
  img {
    object-fit: contain;
  }
</style>
