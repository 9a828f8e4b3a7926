<script lang="ts">
  import type { Thumbnail } from '../../project/core/thumbnails.ts';
  import BlobImage from '../components/BlobImage.svelte';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import { afterPaint } from './after-paint.ts';
  import { appearanceOf } from './appearance.svelte.ts';
  import { knownSpeck, searchForSpeck } from './speck-search.ts';

  interface Props {
    image: number;
    thumbnail: Thumbnail;
    side: number;
    fullLength?: number;
    onload: () => void;
  }

  let { image, thumbnail, side, fullLength, onload }: Props = $props();
  const session = getSession<'sort'>();
  const appearance = appearanceOf(session);
  /** Beyond this, enlarging a speck gives only blur. */
  const LARGEST_ENLARGEMENT = 4;
  /** How much of the tile an enlarged speck takes, and the least gain that is worth losing its frame for. */
  const SPECK_SHARE = 0.6;
  const LEAST_GAIN = 1.5;
  /** A smaller tile has no room to say how much it is enlarged. */
  const SMALLEST_MARKED = 56;
  let drawn = $state.raw<HTMLImageElement>();
  let speck = $derived(knownSpeck(thumbnail));

  const { width, height } = $derived(thumbnail);
  const longer = $derived(Math.max(width, height));
  /** Screen pixels to one of the image's, with its whole frame in the tile. */
  const scale = $derived(Math.min(side / longer, fullLength ? side / fullLength : LARGEST_ENLARGEMENT));
  const mayEnlarge = $derived(
    appearance.choices.enlargesSpecks && !fullLength && scale * LEAST_GAIN <= LARGEST_ENLARGEMENT,
  );
  const gain = $derived(speck ? Math.min(LARGEST_ENLARGEMENT, (SPECK_SHARE * side) / speck.side) / scale : 1);
  const isEnlarged = $derived(mayEnlarge && gain >= LEAST_GAIN);

  const style = $derived.by(() => {
    const square = `width: ${longer * scale}px; height: ${longer * scale}px;`;
    if (!isEnlarged || !speck) return square;
    const shift = `${(width / 2 - speck.x) * scale}px, ${(height / 2 - speck.y) * scale}px`;
    return `${square} transform: scale(${gain}) translate(${shift});`;
  });

  /** A large image's thumbnail has too few pixels of a speck. */
  const needsOriginal = $derived(isEnlarged && !!drawn && drawn.naturalWidth < width);
  const original = new Query(async () => (needsOriginal ? session.commands.imageDetails(image) : undefined));

  $effect(() => {
    if (!drawn || !mayEnlarge) return;
    const element = drawn;
    // The page is drawn first, since most images hold no speck.
    return afterPaint(() => {
      const footer = session.overview.settings.cleanings?.get(thumbnail.source)?.footer ?? 0;
      speck = searchForSpeck(thumbnail, element, footer);
    });
  });

  function noteDrawn({ currentTarget }: Event) {
    drawn = currentTarget as HTMLImageElement;
    onload();
  }
</script>

<img src={thumbnail.url} alt="" draggable="false" {style} onload={noteDrawn} />
{#if needsOriginal && original.value}<BlobImage blob={original.value.blob} alt="" class="original" {style} />{/if}
{#if isEnlarged && side >= SMALLEST_MARKED}<small title="Enlarged from an empty frame">×{Math.round(gain)}</small>{/if}

<style>
  img,
  img + :global(.original) {
    grid-area: 1 / 1;
    object-fit: contain;
  }
  small {
    position: absolute;
    top: 0;
    left: 0;
    padding: 0 4px;
    border-radius: 0 0 6px;
    background: #e8eded;
    color: #152226;
    font-size: 0.7rem;
  }
</style>
