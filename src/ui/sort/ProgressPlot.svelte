<script lang="ts">
  import { scaleLinear } from 'd3-scale';
  import { area } from 'd3-shape';
  import { number } from '../wording.ts';

  type Point = { clicks: number; sorted: number };
  let { points, images }: { points: Point[]; images: number } = $props();
  const HEIGHT = 170;
  let width = $state(500);

  const x = $derived(scaleLinear([0, points.at(-1)?.clicks ?? 1], [44, width - 16]));
  const y = $derived(scaleLinear([0, 1], [HEIGHT - 38, 8]));
  const shape = $derived(
    area<Point>(
      ({ clicks }) => x(clicks),
      y(0),
      ({ sorted }) => y(sorted / images),
    ),
  );
</script>

<div bind:clientWidth={width}>
  <svg {width} height={HEIGHT} role="img" aria-label="Share of images sorted against clicks">
    {#each [0, 0.5, 1] as share (share)}
      <line x1={x.range()[0]} x2={x.range()[1]} y1={y(share)} y2={y(share)} />
      <text x={x(0) - 8} y={y(share) + 4} text-anchor="end">{100 * share}%</text>
    {/each}
    {#each x.ticks(5).filter(Number.isInteger) as clicks (clicks)}
      <text x={x(clicks)} y={y(0) + 17} text-anchor="middle">{number(clicks)}</text>
    {/each}
    <text x={(x.range()[0] + x.range()[1]) / 2} y={HEIGHT - 3} text-anchor="middle">clicks</text>
    <path class="fill" d={shape(points)} />
    <path class="edge" d={shape.lineY1()(points)} />
  </svg>
</div>

<style>
  svg {
    display: block;
  }
  line {
    stroke: var(--line);
  }
  text {
    fill: var(--muted);
    font-size: 0.78rem;
  }
  .fill {
    fill: var(--accent);
    opacity: 0.15;
  }
  .edge {
    fill: none;
    stroke: var(--accent);
    stroke-width: 2;
  }
</style>
