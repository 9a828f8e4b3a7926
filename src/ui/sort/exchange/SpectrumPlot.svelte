<script lang="ts">
  import { extent } from 'd3-array';
  import { scaleLog } from 'd3-scale';
  import { line } from 'd3-shape';

  let { points }: { points: { diameter: number; density: number }[] } = $props();

  const HEIGHT = 220;
  let width = $state(500);
  const scale = (values: number[], range: number[]) => scaleLog(extent(values) as [number, number], range).nice();
  const x = $derived(
    scale(
      points.map(({ diameter }) => diameter),
      [76, width - 20],
    ),
  );
  const y = $derived(
    scale(
      points.map(({ density }) => density),
      [HEIGHT - 40, 10],
    ),
  );
  const decades = (ticks: number[]) =>
    ticks.filter((tick) => Math.abs(Math.log10(tick) - Math.round(Math.log10(tick))) < 1e-9);
  const label = (tick: number) => tick.toLocaleString('en', { maximumSignificantDigits: 1, notation: 'compact' });
</script>

<div bind:clientWidth={width}>
  <svg
    class="plot"
    {width}
    height={HEIGHT}
    role="img"
    aria-label="Size spectrum: normalised biovolume against diameter"
  >
    {#each decades(y.ticks(6)) as tick (tick)}
      <line x1={x.range()[0]} x2={x.range()[1]} y1={y(tick)} y2={y(tick)} />
      <text x={x.range()[0] - 8} y={y(tick) + 4} text-anchor="end">{label(tick)}</text>
    {/each}
    {#each decades(x.ticks()) as tick (tick)}<text x={x(tick)} y={HEIGHT - 23} text-anchor="middle">
        {label(tick)}
      </text>{/each}
    <text x={width / 2 + 28} y={HEIGHT - 3} text-anchor="middle">equivalent spherical diameter, mm</text>
    <text transform="translate(11 {HEIGHT / 2 - 15}) rotate(-90)" text-anchor="middle">
      mm³ per m³, per mm³ of size
    </text>
    <path d={line()(points.map(({ diameter, density }) => [x(diameter), y(density)]))} />
    {#each points as { diameter, density } (diameter)}<circle cx={x(diameter)} cy={y(density)} r="3.5" />{/each}
  </svg>
</div>

<style>
  path {
    stroke: var(--accent);
  }
  circle {
    fill: var(--accent);
  }
</style>
