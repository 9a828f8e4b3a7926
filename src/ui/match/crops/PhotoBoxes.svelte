<script lang="ts">
  import type { Point } from '../../../math/affine.ts';
  import { boxToPhoto, type Box } from '../../../math/box.ts';
  import type { Photo } from '../../../project/match/crops/photos.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { spanning, UNIT } from './box-dragging.ts';
  import { cssMatrix } from './framing.ts';

  /** A press that `selects` draws no box. */
  let { photo, selects }: { photo: Photo; selects: (event: MouseEvent) => boolean } = $props();
  const session = getSession<'match'>();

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
    press = event.button === 0 && photo.crops.length < 2 && !selects(event) ? event : undefined;
    if (press) surface.setPointerCapture(event.pointerId);
  }

  function onpointermove(event: PointerEvent) {
    if (!press) return;
    const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
    if (drawn || distance > SHORTEST_DRAG) drawn = spanning(pointOf(press), pointOf(event), 0);
  }

  async function onpointerup() {
    const box = drawn;
    press = undefined;
    if (box) await session.run((commands) => commands.setCrops(photo.image, [{ id: photo.crops[0]?.id, box }]));
    drawn = undefined;
  }

  function onpointercancel() {
    press = undefined;
    drawn = undefined;
  }

  /** The end of a drag is a click too, which must not open the photo. */
  function onclick(event: MouseEvent) {
    if (drawn) event.stopPropagation();
  }
</script>

<svg
  bind:this={surface}
  viewBox="0 0 {photo.width} {photo.height}"
  aria-hidden="true"
  {onclick}
  {onpointerdown}
  {onpointermove}
  {onpointerup}
  {onpointercancel}
>
  {#each drawn ? [drawn] : photo.crops.map(({ box }) => box) as box, index (index)}
    <rect
      class={{ proposed: photo.proposed && !drawn }}
      width="1"
      height="1"
      transform={cssMatrix(boxToPhoto(box, UNIT))}
    />
  {/each}
</svg>

<style>
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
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
</style>
