<script lang="ts" module>
  import { MediaQuery } from 'svelte/reactivity';

  const touch = new MediaQuery('hover: none');
</script>

<script lang="ts">
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import { showsKeys } from '../components/device.ts';
  import { messages } from '../core/messages.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import { appearanceOf } from './appearance.svelte.ts';
  import { shortened, type Captions } from './captions.ts';
  import type { Selection } from './selection.svelte.ts';
  import Thumb from './Thumb.svelte';

  interface Props {
    selection: Selection;
    position: number;
    side: number;
    fullLength?: number;
    /** Past the image that is about to be picked as the last. */
    beyond: boolean;
    captions?: Captions;
  }

  let { selection, position, side, fullLength, beyond, captions }: Props = $props();
  const appearance = appearanceOf(getSession());
  const image = $derived(selection.images[position]);
  const selected = $derived(selection.selected.has(image));
  const noteSeen = () => selection.seen.add(image);
</script>

<div
  id="tile-{position}"
  role="option"
  aria-selected={selected}
  aria-label="Image {position + 1}"
  data-position={position}
  data-image={image}
  class={{ selected, beyond, cursor: selection.cursor === position }}
>
  <Thumb {image} {side} {fullLength} onseen={appearance.isAdjusting ? undefined : noteSeen} />
  {#if captions}
    <span class="captions muted" style:width="{side}px">
      {#await captions.get(image).catch(messages.problem) then cells}
        {#each cells ?? [] as cell, line (line)}
          <span class="clip" title="{captions.columns[line]}: {cell}">{shortened(cell) || '–'}</span>
        {/each}
      {/await}
    </span>
  {/if}
  {#if touch.current || selection.cursor === position}<span
      class="zoom"
      data-zoom
      title={showsKeys() ? 'Zoom (Z)' : 'Zoom'}
    >
      <ZoomIn size={16} />
    </span>{/if}
</div>

<style>
  div {
    position: relative;
    cursor: pointer;
  }
  div::after {
    content: '';
    position: absolute;
    inset: 0 0 var(--captions);
    border: 1px solid var(--line);
    border-radius: 6px;
    pointer-events: none;
  }
  .selected::after {
    border: 4px solid var(--mark);
    background: color-mix(in srgb, var(--mark) 28%, transparent);
  }
  .captions {
    display: grid;
    height: var(--captions);
    font-size: 0.75rem;
    line-height: var(--caption-line);
    text-align: center;
  }
  .beyond {
    opacity: 0.3;
  }
  :global(.keyboard) .cursor {
    outline: 3px solid var(--accent);
    border-radius: 6px;
  }
  .zoom {
    position: absolute;
    display: grid;
    place-items: center;
    color: white;
    right: 0;
    bottom: var(--captions);
    width: min(26px, 34%);
    aspect-ratio: 1;
    border-radius: 6px 0;
    background: rgb(20 34 38 / 0.7);
    cursor: zoom-in;
    opacity: 0;
  }
  div:hover .zoom {
    opacity: 1;
  }
  @media (hover: none) {
    .zoom {
      opacity: 0.5;
    }
  }
</style>
