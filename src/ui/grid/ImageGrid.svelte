<script lang="ts">
  import { range } from 'd3-array';
  import { untrack } from 'svelte';
  import { Virtualizer, type VirtualizerHandle } from 'virtua/svelte';
  import { matches, reaches } from '../components/keys.ts';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import { appearanceOf } from './appearance.svelte.ts';
  import { Captions } from './captions.ts';
  import { CAPTION_LINE, fitTiles, GAP, inView } from './layout.ts';
  import type { Selection } from './selection.svelte.ts';
  import Tile from './Tile.svelte';
  import Zoom from './Zoom.svelte';

  interface Props {
    selection: Selection;
    /** While this is set, the next image clicked is passed to it instead of being selected. */
    onpick?: (image: number) => void;
  }

  let { selection, onpick }: Props = $props();
  const session = getSession<'sort'>();
  const appearance = appearanceOf(session);
  /** Room for a scroll bar and the cursor's outline. */
  const MARGIN = 24;
  const FIRST_SCREEN = 50;
  let element: HTMLElement;
  let list = $state<VirtualizerHandle>();
  let width = $state(0);
  let height = $state(0);
  let keyboard = $state(false);
  let zoomed = $state(false);
  let press: { position: number; dragged: boolean } | undefined;

  const total = $derived(selection.images.length);
  const { tile: chosen, trueSize, columns: captioned } = $derived(appearance.choices);
  const lines = $derived(captioned.length);
  const captions = $derived(lines > 0 ? new Captions(session.commands, captioned) : undefined);
  const layout = $derived(fitTiles(total, width - MARGIN, height, { chosen, lines }));
  const { columns, tile, pitch } = $derived(layout);
  /** The list starts afresh when this changes, since it remembers the heights of its rows. */
  const arrangement = $derived({ selection, chosen, lines });
  const fullLength = new Query(async () => (trueSize ? session.commands.fullTileLength(selection.images) : undefined));

  // The tiles take a frame to be laid out, which the images can spend loading.
  $effect.pre(() => session.thumbnails.expect(selection.images.subarray(0, FIRST_SCREEN)));

  function noteShown() {
    if (width === 0 || appearance.isAdjusting) return;
    // A new page's title may have just taken some of the room, which the binding learns only later.
    height = element.clientHeight;
    const { start, end } = inView(layout, element.scrollTop, height);
    const shown = selection;
    untrack(() => shown.markShown(start, end));
  }

  $effect(() => {
    element.scrollTo(0, 0);
    arrangement.selection.scrollTo = (position) => element.scrollTo(0, Math.floor(position / columns) * pitch);
  });
  $effect(noteShown);

  /** Finds the tile by its coordinates, since a touch's `target` stays the element that it began on. */
  function tileAt({ clientX, clientY }: MouseEvent) {
    const found = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('[data-position]');
    return found ? Number(found.dataset.position) : undefined;
  }

  function choose(position: number, extend: boolean) {
    if (onpick) onpick(selection.images[position]);
    else if (extend) selection.extendTo(position);
    else selection.toggle(position);
  }

  function onpointerdown(event: PointerEvent) {
    const position = tileAt(event);
    press = position === undefined || event.button !== 0 ? undefined : { position, dragged: false };
    keyboard = false;
  }

  function onpointermove(event: PointerEvent) {
    const position = tileAt(event);
    if (position === undefined) return;
    if (!press || event.buttons !== 1 || onpick) {
      if (event.movementX || event.movementY) selection.cursor = position;
    } else if (press.dragged || position !== press.position) {
      if (!press.dragged) selection.startDrag(press.position);
      press.dragged = true;
      selection.dragTo(position, columns);
    }
  }

  function onclick(event: MouseEvent) {
    const target = (event.target as Element).closest<HTMLElement>('[data-position]');
    if (target && !press?.dragged) {
      selection.cursor = Number(target.dataset.position);
      if ((event.target as Element).closest('[data-zoom]')) zoomed = true;
      else choose(selection.cursor, event.shiftKey);
    }
    press = undefined;
  }

  /** Arriving by Tab shows the cursor. */
  function onkeyup({ key }: KeyboardEvent) {
    if (key === 'Tab') keyboard = true;
  }

  function onkeydown(event: KeyboardEvent) {
    if (total === 0 || !reaches(event, element)) return;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    const onGrid = !(event.target as Element).matches('a, button, input, summary');
    if (step && !event.altKey && !event.metaKey) {
      // The first press only shows where the cursor is.
      if (keyboard) selection.cursor = Math.max(0, Math.min(total - 1, selection.cursor + step));
      if (event.shiftKey && !onpick) selection.extendTo(selection.cursor);
      keyboard = true;
      element.focus();
      list?.scrollToIndex(Math.floor(selection.cursor / columns), { align: 'nearest' });
    } else if (onGrid && (matches(event, ' ') || (onpick && matches(event, 'Enter')))) {
      keyboard = true;
      choose(selection.cursor, event.shiftKey);
    } else if (matches(event, 'Z')) zoomed = true;
    else if (matches(event, 'Escape') && !onpick) selection.selected.clear();
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

<div
  bind:this={element}
  bind:offsetWidth={width}
  bind:clientHeight={height}
  class={['grid', { keyboard }]}
  style:--captions="{lines * CAPTION_LINE}px"
  style:--caption-line="{CAPTION_LINE}px"
  role="listbox"
  tabindex="0"
  aria-label="Images"
  data-keys="Arrow keys: Move among the images|Space: Select an image|Shift+arrows: Select a run|Z: Zoom|Esc: Select none"
  aria-multiselectable="true"
  aria-activedescendant={keyboard ? `tile-${selection.cursor}` : undefined}
  {onkeyup}
  {onpointerdown}
  {onpointermove}
  {onclick}
  onscroll={noteShown}
  data-repeats={onpick ? undefined : true}
>
  {#if width > 0}
    {#key arrangement}
      <Virtualizer bind:this={list} data={range(0, total, columns)} itemSize={pitch}>
        {#snippet children(start)}
          <div
            class="line"
            style:gap="{GAP}px"
            style:padding-block="{GAP / 2}px"
            style:width="{columns * (tile + GAP) - GAP}px"
          >
            {#each range(start, Math.min(total, start + columns)) as position (position)}
              {const beyond = $derived(!!onpick && position > selection.cursor)}
              <Tile {selection} {position} side={tile} fullLength={fullLength.value} {beyond} {captions} />
            {/each}
          </div>
        {/snippet}
      </Virtualizer>
    {/key}
  {/if}
</div>

{#if zoomed}<Zoom {selection} onclose={() => (zoomed = false)} />{/if}

<style>
  .grid {
    flex: 1;
    /* One whole row, whatever else is on the screen. */
    min-height: calc(84px + var(--captions));
    margin-bottom: 6px;
    overflow: hidden auto;
    user-select: none;
    outline: none;
  }
  .line {
    display: flex;
    margin-inline: auto;
    /* A finger that starts sideways selects; one that starts up or down scrolls. */
    touch-action: pan-y pinch-zoom;
  }
</style>
