<script lang="ts">
  import { scaleLinear } from 'd3-scale';
  import { line } from 'd3-shape';
  import type { Discovery } from '../../../project/match/results/summary.ts';
  import { number } from '../../core/wording.ts';

  let { curve }: { curve: Discovery[] } = $props();

  const HEIGHT = 260;
  let width = $state(500);
  const last = $derived(curve.at(-1)!);
  const x = $derived(scaleLinear([0, last.encounters], [60, width - 16]));
  const y = $derived(scaleLinear([0, last.encounters], [HEIGHT - 40, 10]));
  const path = $derived(line()([[x(0), y(0)], ...curve.map(toPoint)]));
  const yearEnds = $derived(curve.filter(({ date }, i) => date.slice(0, 4) !== curve.at(i + 1)?.date.slice(0, 4)));

  function toPoint({ encounters, animals }: Discovery): [number, number] {
    return [x(encounters), y(animals)];
  }
  const wholeTicks = (ticks: number[]) => ticks.filter(Number.isInteger);
</script>

<div bind:clientWidth={width}>
  <svg
    class="plot"
    {width}
    height={HEIGHT}
    role="img"
    aria-label="Discovery curve: {number(last.animals)} individuals after {number(last.encounters)} encounters"
  >
    {#each wholeTicks(y.ticks(5)) as tick (tick)}
      <line x1={x(0)} x2={x(last.encounters)} y1={y(tick)} y2={y(tick)} />
      <text x={x(0) - 8} y={y(tick) + 4} text-anchor="end">{number(tick)}</text>
    {/each}
    {#each wholeTicks(x.ticks(width / 110)) as tick (tick)}
      <text x={x(tick)} y={HEIGHT - 23} text-anchor="middle">{number(tick)}</text>
    {/each}
    <text x={width / 2 + 22} y={HEIGHT - 3} text-anchor="middle">encounters, in order of date</text>
    <text transform="translate(11 {HEIGHT / 2 - 15}) rotate(-90)" text-anchor="middle">individuals</text>
    <line class="all-new" x1={x(0)} y1={y(0)} x2={x(last.encounters)} y2={y(last.encounters)} />
    <path d={path} />
    {#each yearEnds as point (point.date)}
      <circle cx={x(point.encounters)} cy={y(point.animals)} r="4">
        <title>By the end of {point.date.slice(0, 4)}: {number(point.animals)} individuals</title>
      </circle>
    {/each}
  </svg>
</div>

<style>
  path {
    stroke: var(--accent);
  }
  circle {
    fill: var(--accent);
  }
  .plot .all-new {
    stroke: var(--muted);
    stroke-dasharray: 3 4;
  }
</style>
