<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { compact, uniq } from 'es-toolkit';
  import type { Photo } from '../../../project/match/crops/photos.ts';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import type { Selection } from '../../grid/selection.svelte.ts';
  import { QUALITY_NAMES, VIEW_NAMES } from './grade-names.ts';
  import type { Frame } from './photo-lists.ts';
  import PhotoBoxes from './PhotoBoxes.svelte';

  interface Props {
    photo: Photo;
    width: number;
    position: number;
    selection: Selection;
    selects: (event: MouseEvent) => boolean;
    frame?: Frame;
    note: string;
  }

  let { photo, width, position, selection, selects, frame, note }: Props = $props();
  const session = getSession<'match'>();
  const image = $derived(photo.image);
  const selected = $derived(selection.selected.has(image));
  const isBest = $derived(frame?.burst.best === image);
  const tags = $derived(
    compact([
      photo.aside && 'Set aside',
      ...uniq(photo.graded.map(({ grades: { view } }) => view && VIEW_NAMES[view])),
      ...uniq(photo.graded.map(({ grades: { quality } }) => quality && `${quality}: ${QUALITY_NAMES[quality - 1]}`)),
    ]),
  );
</script>

<div
  id="photo-{position}"
  role="option"
  aria-selected={selected}
  data-position={position}
  class={{ selected, aside: photo.aside, cursor: selection.cursor === position, selecting: selection.size > 0 }}
  style:width="{width}px"
>
  <span class="picture" style:height="{Math.round(0.56 * width)}px">
    {#await session.thumbnails.get(image).catch(messages.problem) then thumbnail}<img
        src={thumbnail?.url}
        alt=""
        draggable="false"
      />{/await}
    <PhotoBoxes {photo} {selects} />
    <span class="tags">
      {#if frame}<span class={{ best: isBest }}>{isBest ? 'Best of burst' : 'Burst'} {frame.number}</span>{/if}
      {#each tags as tag (tag)}<span>{tag}</span>{/each}
    </span>
    <span class="tick" data-tick title="Select"><Check size={16} strokeWidth={3} /></span>
  </span>
  <span class="caption muted"><span class="name clip">{photo.path}</span>{note}</span>
</div>

<style>
  div {
    cursor: pointer;
    touch-action: pan-y pinch-zoom;
    user-select: none;
  }
  .picture {
    display: block;
    position: relative;
    overflow: hidden;
    border-radius: 6px;
    background: var(--backdrop);
  }
  div:hover .picture {
    outline: 2px solid var(--accent);
  }
  :global(.keyboard) .cursor .picture {
    outline: 3px solid var(--accent);
  }
  .selected .picture::after {
    content: '';
    position: absolute;
    inset: 0;
    border: 4px solid var(--mark);
    border-radius: 6px;
    background: color-mix(in srgb, var(--mark) 22%, transparent);
    pointer-events: none;
  }
  img {
    position: absolute;
    width: 100%;
    height: 100%;
    object-fit: contain;
  }
  .aside img {
    opacity: 0.25;
  }
  .tick {
    position: absolute;
    z-index: 1;
    display: grid;
    place-items: center;
    width: 38px;
    height: 38px;
    /* An unseen rim, for fingers. */
    border: 7px solid transparent;
    border-radius: 50%;
    background: rgb(20 34 38 / 0.5) padding-box;
    box-shadow: inset 0 0 0 1.5px white;
    color: transparent;
    opacity: 0.55;
  }
  :is(div:hover, .selecting) .tick {
    opacity: 1;
  }
  .selected .tick {
    background-color: var(--mark);
    color: white;
  }
  .tags {
    position: absolute;
    inset: auto 6px 6px;
    display: flex;
    flex-wrap: wrap;
    gap: 3px;
    font-size: 0.75rem;
    pointer-events: none;
  }
  .tags > * {
    padding: 0 6px;
    border-radius: 4px;
    background: rgb(20 34 38 / 0.8);
    color: white;
  }
  .tags > .best {
    background: var(--accent);
    color: var(--on-accent);
    font-weight: 600;
  }
  .caption {
    display: flex;
    justify-content: space-between;
    gap: 8px;
    font-size: 0.8rem;
    white-space: nowrap;
  }
</style>
