<script lang="ts">
  import { extent } from 'd3-array';
  import { scaleLinear } from 'd3-scale';
  import { line } from 'd3-shape';
  import { curveColour } from '../../components/curve-colours.ts';

  interface Point {
    epoch: number;
    training: number;
    heldOut: number;
  }

  /** A curve for each stage of the training. */
  let { curves, epochs }: { curves: Point[][]; epochs: number } = $props();
  const HEIGHT = 180;
  const SERIES = [
    { loss: 'training', name: 'Images that it trains on' },
    { loss: 'heldOut', name: 'Held-out images' },
  ] as const;

  let width = $state(500);
  const losses = $derived(curves.flat().flatMap(({ training, heldOut }) => [training, heldOut]));
  const x = $derived(scaleLinear([0, epochs], [60, width - 20]));
  const y = $derived(scaleLinear(extent(losses) as [number, number], [HEIGHT - 38, 8]).nice(4));
</script>

<div bind:clientWidth={width}>
  <svg class="plot" {width} height={HEIGHT} role="img" aria-label="Loss against epochs">
    {#each y.ticks(4) as tick (tick)}
      <line x1={x(0)} x2={x(epochs)} y1={y(tick)} y2={y(tick)} />
      <text x={x(0) - 8} y={y(tick) + 4} text-anchor="end">{y.tickFormat(4)(tick)}</text>
    {/each}
    {#each x.ticks(6).filter(Number.isInteger) as tick (tick)}
      <text x={x(tick)} y={HEIGHT - 21} text-anchor="middle">{tick}</text>
    {/each}
    <text x={x(epochs / 2)} y={HEIGHT - 3} text-anchor="middle">epochs</text>
    <text transform="translate(11 {HEIGHT / 2 - 15}) rotate(-90)" text-anchor="middle">loss (lower is better)</text>
    {#each SERIES as { loss }, index (loss)}
      {#each curves as curve, stage (stage)}
        <path d={line()(curve.map((point) => [x(point.epoch), y(point[loss])]))} style:stroke={curveColour(index)} />
      {/each}
    {/each}
  </svg>
  <p class="row muted">
    {#each SERIES as { name }, index (name)}<span><i style:background={curveColour(index)}></i>{name}</span>{/each}
  </p>
</div>

<style>
  p {
    justify-content: center;
    row-gap: 0;
    margin: 4px 0 0;
    font-size: 0.85rem;
  }
  i {
    display: inline-block;
    width: 16px;
    height: 3px;
    margin-right: 6px;
    vertical-align: middle;
  }
  path {
    stroke-linecap: round;
  }
</style>
