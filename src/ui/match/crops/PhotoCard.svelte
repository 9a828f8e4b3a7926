<script lang="ts">
  import type { Point } from '../../../math/affine.ts';
  import { boxToPhoto, type Box } from '../../../math/box.ts';
  import type { Photo } from '../../../project/match/crops/photos.ts';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { spanning, UNIT } from './box-dragging.ts';
  import { cssMatrix } from './framing.ts';

  let { photo, width, onclick }: { photo: Photo; width: number; onclick: () => void } = $props();
  const session = getSession<'match'>();
  const image = $derived(photo.image);

  /** A shorter drag, in screen pixels, is a click. */
  const SHORTEST_DRAG = 12;

  let surface: SVGSVGElement;
  let press: PointerEvent | undefined;
  let drawn = $state.raw<Box>();

  function pointOf({ clientX, clientY }: PointerEvent): Point {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(surface.getScreenCTM()!.inverse());
    return [Math.max(0, Math.min(photo.width, x)), Math.max(0, Math.min(photo.height, y))];
  }

  function onpointerdown(event: PointerEvent) {
    // A photo with several crops takes no drag, since it would not be clear which one to replace.
    press = event.button === 0 && photo.crops.length < 2 ? event : undefined;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
  }

  function onpointermove(event: PointerEvent) {
    if (!press) return;
    const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
    if (drawn || distance > SHORTEST_DRAG) drawn = spanning(pointOf(press), pointOf(event), 0);
  }

  async function onpointerup() {
    const box = drawn;
    press = undefined;
    if (box) await session.run((commands) => commands.setCrops(image, [{ id: photo.crops[0]?.id, box }]));
    drawn = undefined;
  }

  function onpointercancel() {
    press = undefined;
    drawn = undefined;
  }

  /** The end of a drag is a click too. */
  function openUnlessDragged() {
    if (!drawn) onclick();
  }
</script>

<button
  class={['plain', { aside: photo.aside }]}
  style:width="{width}px"
  onclick={openUnlessDragged}
  {onpointerdown}
  {onpointermove}
  {onpointerup}
  {onpointercancel}
>
  <span class="picture" style:height="{Math.round(0.56 * width)}px">
    {#await session.thumbnails.get(image).catch(messages.problem) then thumbnail}<img
        src={thumbnail?.url}
        alt=""
        draggable="false"
      />{/await}
    <svg bind:this={surface} viewBox="0 0 {photo.width} {photo.height}" aria-hidden="true">
      {#each drawn ? [drawn] : photo.crops.map(({ box }) => box) as box, index (index)}
        <rect
          class={{ proposed: photo.proposed && !drawn }}
          width="1"
          height="1"
          transform={cssMatrix(boxToPhoto(box, UNIT))}
        />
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
  .proposed {
    stroke-dasharray: 6 3;
  }
  button {
    touch-action: pan-y pinch-zoom;
    user-select: none;
  }
  .name {
    font-size: 0.8rem;
  }
</style>
