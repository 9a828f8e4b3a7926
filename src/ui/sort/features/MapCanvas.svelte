<script lang="ts">
  import { select } from 'd3-selection';
  import { zoom, zoomIdentity, type D3ZoomEvent } from 'd3-zoom';
  import type { Commands } from '../../../project/commands.ts';
  import type { MapView } from '../../../project/sort/features/map.ts';
  import PathText from '../../components/PathText.svelte';
  import Thumb from '../../grid/Thumb.svelte';
  import { reaches } from '../../components/keys.ts';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';

  type Point = [number, number];
  interface Props {
    colourBy: MapView['colourBy'];
    /** Dragging draws a lasso instead of moving the map. */
    lassoing: boolean;
    onlasso: (outline: Point[]) => void;
  }

  let { colourBy, lassoing, onlasso }: Props = $props();
  const session = getSession<'sort'>();
  const THUMBNAIL = 60;
  /** One key press moves the map by this many pixels, or zooms it by this factor. */
  const PAN = 120;
  const ZOOM = 1.6;
  let surface: HTMLElement;
  let canvas: HTMLCanvasElement;
  let width = $state(0);
  let height = $state(0);
  let transform = $state.raw(zoomIdentity);
  let outline = $state.raw<Point[]>();
  let drawn = $state.raw<{ view: MapView } & Omit<Awaited<ReturnType<Commands<'sort'>['drawMap']>>, 'pixels'>>();

  const zoomer = zoom<HTMLElement, unknown>()
    .scaleExtent([100, 1e6])
    .filter(({ type, button, shiftKey }: MouseEvent) => type === 'wheel' || !(lassoing || shiftKey || button))
    .on('zoom', (event: D3ZoomEvent<HTMLElement, unknown>) => (transform = event.transform));

  function start(element: HTMLElement) {
    const { clientWidth, clientHeight } = element;
    const side = Math.min(clientWidth, clientHeight);
    zoomer.transform(
      select(element).call(zoomer),
      zoomIdentity.translate((clientWidth - side) / 2, (clientHeight - side) / 2).scale(side),
    );
  }

  // One picture is asked for at a time. Until it comes, the last one is moved, so panning never waits.
  let wanted: MapView | undefined;
  async function draw(view: MapView) {
    const { pixels, ...rest } = await session.commands.drawMap(view);
    if (!canvas) return;
    canvas.width = view.width;
    canvas.height = view.height;
    canvas.getContext('2d')!.putImageData(new ImageData(pixels, view.width), 0, 0);
    drawn = { view, ...rest };
    if (wanted !== view) await draw(wanted!);
    wanted = undefined;
  }

  $effect(() => {
    // Reading the time draws the map again after each decision.
    void session.time;
    if (width === 0 || height === 0) return;
    const idle = !wanted;
    wanted = { x: transform.x, y: transform.y, k: transform.k, width, height, colourBy };
    if (idle) draw(wanted).catch(messages.problem);
  });

  const moved = $derived.by(() => {
    const { x, y, k } = drawn?.view ?? transform;
    const scale = transform.k / k;
    return `translate(${transform.x - scale * x}px, ${transform.y - scale * y}px) scale(${scale})`;
  });

  function pointOf({ clientX, clientY }: PointerEvent): Point {
    const { left, top } = surface.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  function onpointerdown(event: PointerEvent) {
    if (!lassoing && !event.shiftKey) return;
    surface.setPointerCapture(event.pointerId);
    outline = [pointOf(event)];
  }

  function onpointermove(event: PointerEvent) {
    const [x, y] = pointOf(event);
    const last = outline?.at(-1);
    if (last && Math.hypot(x - last[0], y - last[1]) > 8) outline = [...outline!, [x, y]];
  }

  function close(points = outline) {
    outline = undefined;
    if (points && points.length > 2) onlasso(points.map((point) => transform.invert(point)));
  }

  export const takeView = () =>
    close([
      [0, 0],
      [width, 0],
      [width, height],
      [0, height],
    ]);

  function onkeydown(event: KeyboardEvent) {
    if (!reaches(event, surface) || event.ctrlKey || event.metaKey || event.altKey) return;
    const way = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    const factor = { '+': ZOOM, '=': ZOOM, '-': 1 / ZOOM }[event.key];
    if (way) zoomer.translateBy(select(surface), (PAN * way[0]) / transform.k, (PAN * way[1]) / transform.k);
    else if (factor) zoomer.scaleBy(select(surface), factor);
  }
</script>

<svelte:window {onkeydown} />

<div
  bind:this={surface}
  bind:clientWidth={width}
  bind:clientHeight={height}
  class={['map', { lassoing }]}
  role="img"
  aria-label="Map of the images"
  data-keys="Arrow keys: Move the map|+ and -: Zoom|Shift+drag: Lasso"
  {onpointerdown}
  {onpointermove}
  onpointerup={() => close()}
  {@attach start}
>
  <div class="picture" style:transform={moved}>
    <canvas bind:this={canvas}></canvas>
    {#each drawn?.thumbnails ?? [] as { image, x, y, colour } (image)}
      <div class="thumb" style:translate="{x - THUMBNAIL / 2}px {y - THUMBNAIL / 2}px" style:border-color={colour}>
        <Thumb {image} side={THUMBNAIL} />
      </div>
    {/each}
  </div>
  {#if outline}<svg {width} {height}><polygon points={outline.join(' ')} /></svg>{/if}
  <ul class="row">
    {#each drawn?.legend ?? [] as [name, colour] (colour)}<li>
        <i style:background={colour}></i><PathText path={name} />
      </li>{/each}
  </ul>
</div>

<style>
  .map {
    flex: 1;
    position: relative;
    overflow: hidden;
    background: var(--surface);
    border-top: 1px solid var(--line);
    cursor: grab;
    touch-action: none;
    user-select: none;
  }
  .lassoing {
    cursor: crosshair;
  }
  .picture,
  .thumb,
  svg {
    position: absolute;
    top: 0;
    left: 0;
    transform-origin: 0 0;
    pointer-events: none;
  }
  .thumb {
    display: flex;
    border: 2px solid;
    border-radius: 6px;
    overflow: hidden;
    background: var(--backdrop);
  }
  polygon {
    fill: color-mix(in srgb, var(--accent) 15%, transparent);
    stroke: var(--accent);
    stroke-width: 2;
  }
  ul {
    position: absolute;
    bottom: 0;
    gap: 2px 14px;
    margin: 0;
    padding: 6px var(--gutter);
    background: color-mix(in srgb, var(--surface) 88%, transparent);
    font-size: 0.85rem;
  }
  li {
    display: flex;
    align-items: center;
    max-width: 16em;
  }
  i {
    flex: none;
    width: 10px;
    height: 10px;
    margin-right: 5px;
    border-radius: 50%;
  }
</style>
