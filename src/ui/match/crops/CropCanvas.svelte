<script lang="ts">
  import { applyAffine, compose, invert, type Point } from '../../../math/affine.ts';
  import { boxToPhoto, sizeOf, wholeBox, type Box, type Size } from '../../../math/box.ts';
  import { cornersOf, moved, spanning, UNIT } from './box-dragging.ts';
  import { cssMatrix, photoToPane } from './framing.ts';
  import PhotoLayers from './PhotoLayers.svelte';

  interface Props {
    photo: Size & { blob: Blob; path: string };
    crops: { id?: string; box: Box }[];
    active: number;
  }

  let { photo, crops = $bindable(), active = $bindable() }: Props = $props();
  const MARGIN = 12;
  const SMALLEST_DRAG = 16;
  let width = $state(0);
  let height = $state(0);
  let surface: SVGSVGElement;
  let drag: ((point: Point) => void) | undefined;

  const covers = $derived(wholeBox(photo));
  const toPane = $derived(photoToPane(covers, { width, height }, MARGIN));

  function pointOf({ clientX, clientY }: PointerEvent): Point {
    const { left, top } = surface.getBoundingClientRect();
    const [x, y] = applyAffine(invert(toPane), [clientX - left, clientY - top]);
    return [Math.max(0, Math.min(photo.width, x)), Math.max(0, Math.min(photo.height, y))];
  }

  function reshape(index: number, box: Box) {
    const size = sizeOf(box);
    if (Math.min(size.width, size.height) < SMALLEST_DRAG) return;
    crops = crops.toSpliced(index, 1, { id: crops[index]?.id, box });
    active = index;
  }

  /** A corner resizes its box, the inside moves it, and anywhere else draws another. */
  function onpointerdown(event: PointerEvent) {
    const { crop, corner } = (event.target as SVGElement).dataset;
    const start = pointOf(event);
    const index = crop ? Number(crop) : crops.length;
    const box = crops[index]?.box;
    if (box) active = index;
    if (box && !corner) {
      drag = ([x, y]) => reshape(index, moved(box, [x - start[0], y - start[1]]));
    } else {
      const fixedCorner = box ? cornersOf(box)[3 - Number(corner)] : start;
      drag = (point) => reshape(index, spanning(fixedCorner, point, box?.rotate ?? 0));
    }
    surface.setPointerCapture(event.pointerId);
  }
</script>

<div bind:clientWidth={width} bind:clientHeight={height}>
  {#if width > 0}<PhotoLayers sources={[{ blob: photo.blob, covers }]} transform={toPane} alt={photo.path} />{/if}
  <svg
    bind:this={surface}
    role="presentation"
    {onpointerdown}
    onpointermove={(event) => drag?.(pointOf(event))}
    onlostpointercapture={() => (drag = undefined)}
  >
    {#each width > 0 ? crops : [] as { box }, index (index)}
      <g class={{ active: index === active }}>
        <g transform={cssMatrix(compose(toPane, boxToPhoto(box, UNIT)))}>
          <rect data-crop={index} width="1" height="1" />
          <path d="M0.47 0.07L0.5 0.02L0.53 0.07" />
        </g>
        {#each cornersOf(box) as point, corner (corner)}
          {const [x, y] = $derived(applyAffine(toPane, point))}
          <circle data-crop={index} data-corner={corner} cx={x} cy={y} r="8" />
        {/each}
      </g>
    {/each}
  </svg>
</div>

<style>
  div {
    position: relative;
    flex: 1;
    min-height: 160px;
    overflow: clip;
    border-radius: var(--radius);
    background: var(--backdrop);
  }
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    cursor: crosshair;
    touch-action: none;
    user-select: none;
    --edge: white;
  }
  .active {
    --edge: var(--mark);
  }
  rect,
  path {
    fill: transparent;
    stroke: var(--edge);
    stroke-width: 2.5;
    vector-effect: non-scaling-stroke;
    cursor: move;
  }
  path {
    pointer-events: none;
  }
  circle {
    fill: var(--edge);
    /* An unseen rim, for fingers. */
    stroke: transparent;
    stroke-width: 20;
    cursor: grab;
  }
</style>
