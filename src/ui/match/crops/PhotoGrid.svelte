<script lang="ts">
  import type { Photo } from '../../../project/match/crops/photos.ts';
  import CardGrid from '../../components/CardGrid.svelte';
  import { matches, reaches } from '../../components/keys.ts';
  import type { Selection } from '../../grid/selection.svelte.ts';
  import type { Frame } from './photo-lists.ts';
  import PhotoCard from './PhotoCard.svelte';

  interface Props {
    photos: Photo[];
    selection: Selection;
    frames?: Map<number, Frame>;
    /** A few words about a photo, beside its name. */
    noteOn: (photo: Photo) => string;
    onopen: (position: number) => void;
  }

  let { photos, selection, frames, noteOn, onopen }: Props = $props();
  let element: HTMLElement;
  let grid: CardGrid<Photo>;
  let keyboard = $state(false);
  let press: { position: number; dragged: boolean } | undefined;

  function positionOf(target: EventTarget | null) {
    const found = (target as Element | null)?.closest<HTMLElement>('[data-position]');
    return found ? Number(found.dataset.position) : undefined;
  }

  /** Until something is selected, a plain click opens a photo and a plain drag draws its box. */
  function selects({ target, shiftKey, ctrlKey, metaKey }: MouseEvent) {
    return selection.size > 0 || shiftKey || ctrlKey || metaKey || !!(target as Element).closest('[data-tick]');
  }

  function choose(position: number, extend: boolean) {
    if (extend && selection.size > 0) selection.extendTo(position);
    else selection.toggle(position);
  }

  function onpointerdown(event: PointerEvent) {
    const position = positionOf(event.target);
    press = position !== undefined && event.button === 0 && selects(event) ? { position, dragged: false } : undefined;
    keyboard = false;
  }

  function onpointermove({ buttons, clientX, clientY }: PointerEvent) {
    if (!press || buttons !== 1) return;
    // By its coordinates, since a touch's `target` stays the element that it began on.
    const position = positionOf(document.elementFromPoint(clientX, clientY));
    if (position === undefined || (!press.dragged && position === press.position)) return;
    if (!press.dragged) selection.startDrag(press.position);
    press.dragged = true;
    selection.dragTo(position, grid.columnCount());
  }

  function onclick(event: MouseEvent) {
    const position = positionOf(event.target);
    if (position !== undefined && !press?.dragged) {
      if (selects(event)) choose(position, event.shiftKey);
      else onopen(position);
    }
    press = undefined;
  }

  function onkeydown(event: KeyboardEvent) {
    if (photos.length === 0 || !reaches(event, element)) return;
    const columns = grid.columnCount();
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    const isOnGrid = !(event.target as Element).matches('a, button, input, select, summary');
    if (step && !event.altKey && !event.metaKey) {
      if (event.shiftKey && selection.size === 0) selection.toggle(selection.cursor);
      // The first press only shows where the cursor is.
      if (keyboard) selection.cursor = Math.max(0, Math.min(photos.length - 1, selection.cursor + step));
      if (event.shiftKey) selection.extendTo(selection.cursor);
      keyboard = true;
      element.querySelector<HTMLElement>('[role=listbox]')?.focus();
      grid.show(selection.cursor);
    } else if (isOnGrid && matches(event, ' ')) {
      keyboard = true;
      choose(selection.cursor, event.shiftKey);
    } else if (matches(event, 'Z')) onopen(selection.cursor);
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

<div
  bind:this={element}
  class={{ keyboard }}
  role="presentation"
  data-keys="Arrow keys: Move among the photos|Space: Select a photo|Shift+arrows: Select a run|Z: Edit its crops"
  data-repeats={selection.size > 0 || undefined}
  onkeyup={({ key }) => (keyboard ||= key === 'Tab')}
  {onpointerdown}
  {onpointermove}
  {onclick}
>
  <CardGrid
    bind:this={grid}
    items={photos}
    compact
    attributes={{
      role: 'listbox',
      tabindex: 0,
      'aria-label': 'Photos',
      'aria-multiselectable': true,
      'aria-activedescendant': keyboard ? `photo-${selection.cursor}` : undefined,
    }}
  >
    {#snippet card(photo, width, position)}
      <PhotoCard
        {photo}
        {width}
        {position}
        {selection}
        {selects}
        frame={frames?.get(photo.image)}
        note={noteOn(photo)}
      />
    {/snippet}
  </CardGrid>
</div>

<style>
  div {
    flex: 1;
    min-height: 120px;
    display: flex;
    flex-direction: column;
  }
  div :global([role='listbox']) {
    outline: none;
  }
</style>
