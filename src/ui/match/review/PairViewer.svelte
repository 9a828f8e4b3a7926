<script lang="ts">
  import Minus from '@lucide/svelte/icons/minus';
  import Plus from '@lucide/svelte/icons/plus';
  import { select } from 'd3-selection';
  import { zoom, zoomIdentity, type D3ZoomEvent } from 'd3-zoom';
  import { applyAffine, compose, invert, type Affine } from '../../../math/affine.ts';
  import type { PairView } from '../../../project/match/review/pair-view.ts';
  import Button from '../../components/Button.svelte';
  import { reaches } from '../../components/keys.ts';
  import { count, individualName } from '../../core/wording.ts';
  import { photoToPane } from '../crops/framing.ts';
  import PhotoLayers from '../crops/PhotoLayers.svelte';

  interface Props {
    view: PairView;
    /** Lays the second photo on the first, and shows them in turn. */
    blink: boolean;
    marks: boolean;
    /** A CSS filter for both photos. */
    filter?: string;
    /** Absent for a volunteer, who is shown nothing but the pictures. */
    oncrop?: (image: number) => void;
  }

  let { view, blink, marks, filter, oncrop }: Props = $props();
  const panes: HTMLElement[] = $state([]);
  let width = $state(0);
  let height = $state(0);
  let shared = $state.raw(zoomIdentity);

  const behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([1, 32])
    .on('zoom', ({ transform }: D3ZoomEvent<HTMLElement, unknown>) => {
      shared = transform;
      // d3 keeps a transform on each element; the other pane must carry on from this one.
      for (const pane of panes) if (pane) select(pane).property('__zoom', transform);
    });

  const transforms = $derived.by((): Affine[] => {
    const [first, second] = view.sides.map(({ box }) => photoToPane(box, { width, height }, 0.03 * width));
    const zoomed: Affine = [shared.k, 0, 0, shared.k, shared.x, shared.y];
    if (blink) return [first, compose(first, view.transform)].map((base) => compose(zoomed, base));
    // The closer the zoom, the more the second pane centres on the very spot that the first one does.
    const spot = shared.invert([width / 2, height / 2]);
    const twin = applyAffine(compose(second, invert(compose(first, view.transform))), spot);
    const pull = Math.min(1, shared.k - 1);
    const dx = pull * (spot[0] - twin[0]);
    const dy = pull * (spot[1] - twin[1]);
    return [compose(zoomed, first), compose(zoomed, compose([1, 0, 0, 1, dx, dy], second))];
  });

  const scale = (by: number) => behaviour.scaleBy(select(panes[0]), by);

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (step && reaches(event, panes[0]))
      behaviour.translateBy(select(panes[0]), (60 * step[0]) / shared.k, (60 * step[1]) / shared.k);
  }

  $effect(() => {
    behaviour.translateExtent([
      [0, 0],
      [width, height],
    ]);
  });

  function makeZoomable(pane: HTMLElement) {
    select(pane).call(behaviour).on('dblclick.zoom', null);
  }
</script>

<svelte:window {onkeydown} />

<div class={['pair', { blink }]} data-keys="Arrow keys: Move both photos">
  {#each view.sides as side, index (index)}
    <figure>
      <div
        class="pane"
        bind:this={panes[index]}
        bind:clientWidth={width}
        bind:clientHeight={height}
        {@attach makeZoomable}
      >
        {#if width > 0}
          <div class="photo" style:filter>
            <PhotoLayers sources={side.sources} transform={transforms[index]} alt={side.path} />
          </div>
          <svg aria-hidden="true">
            {#each marks ? view.inliers : [] as mark, number (number)}
              {const [x, y] = $derived(applyAffine(transforms[index], mark[index]))}
              <circle cx={x} cy={y} r={4 * Math.sqrt(shared.k)} stroke="hsl({number * 137.5} 100% 55%)" />
            {/each}
          </svg>
        {/if}
      </div>
      {#if oncrop}<figcaption>
          <span class="grow clip">
            <span class="path">{side.path}</span>
            <span class="muted">
              {#if side.individual}· {individualName(side.individual)}, {count(side.individual.crops, 'photo')}{/if}
              {#if side.date}· {side.date}{/if}
              {#if side.place}· {side.place}{/if}
              {#if !side.fullResolution}· preview; drop the original for full resolution{/if}
            </span>
          </span>
          {#if !blink}<Button look="quiet" aria-label="Crop {side.path}" onclick={() => oncrop(side.image)}>
              Crop…
            </Button>{/if}
        </figcaption>{/if}
    </figure>
  {/each}
  <div class="zoom">
    <Button look="icon" keys={['=', '+']} repeats aria-label="Zoom in" title="Zoom in (+)" onclick={() => scale(1.6)}>
      <Plus size={18} />
    </Button>
    <Button look="icon" keys={['-']} repeats aria-label="Zoom out" title="Zoom out (−)" onclick={() => scale(1 / 1.6)}>
      <Minus size={18} />
    </Button>
  </div>
</div>

<style>
  .pair {
    position: relative;
    flex: 1;
    min-height: 0;
    display: grid;
    grid-auto-flow: column;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-rows: minmax(0, 1fr);
    gap: 8px;
    padding: 0 8px 4px;
  }
  @media (aspect-ratio < 1.2) {
    .pair {
      grid-auto-flow: row;
    }
  }
  figure {
    display: flex;
    flex-direction: column;
    margin: 0;
    background: var(--page);
  }
  .blink figure {
    grid-area: 1 / 1;
  }
  .blink figure + figure {
    animation: blink 1.2s steps(2, jump-none) infinite;
  }
  @keyframes blink {
    to {
      opacity: 0;
    }
  }
  .pane {
    position: relative;
    flex: 1;
    overflow: clip;
    border-radius: var(--radius);
    background: var(--backdrop);
    cursor: grab;
    touch-action: none;
  }
  .photo {
    position: absolute;
    inset: 0;
  }
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    fill: none;
    stroke-width: 1.75;
  }
  figcaption {
    display: flex;
    align-items: center;
    height: 46px;
    padding-left: 6px;
    font-size: 0.9rem;
  }
  .zoom {
    position: absolute;
    top: 8px;
    right: 16px;
    display: flex;
    border-radius: var(--radius);
    background: var(--surface);
  }
  @media (width < 700px), (height < 500px) {
    .pair {
      --control: 28px;
      gap: 2px 8px;
      min-height: 150px;
      padding-bottom: 0;
    }
    figcaption {
      height: 28px;
      font-size: 0.8rem;
    }
    .zoom {
      top: 4px;
      right: 12px;
    }
  }
</style>
