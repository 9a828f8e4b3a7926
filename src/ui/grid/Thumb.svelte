<script lang="ts">
  import { messages } from '../core/messages.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import ThumbPicture from './ThumbPicture.svelte';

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
  let loaded = $state(false);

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

<span style:width="{side}px" style:height="{side}px" {@attach watch}>
  {#await session.thumbnails.get(image).catch(messages.problem) then thumbnail}
    {#if thumbnail}<ThumbPicture {image} {thumbnail} {side} {fullLength} onload={() => (loaded = true)} />{/if}
  {/await}
</span>

<style>
  span {
    position: relative;
    flex: none;
    display: grid;
    place-items: center;
    overflow: hidden;
    border-radius: 6px;
    background: var(--backdrop);
    filter: var(--picture-filter);
  }
</style>
