<script lang="ts">
  import { scaleLinear } from 'd3-scale';
  import { line } from 'd3-shape';
  import { number } from '../core/wording.ts';

  interface Props {
    /** Each point's y is a share, from 0 to 1. */
    curves: { colour: string; points: [number, number][] }[];
    /** Where the x axis ends; without it, x is a share too. */
    end?: number;
    across: string;
    up: string;
    height?: number;
  }

  let { curves, end, across, up, height = 180 }: Props = $props();
  let width = $state(500);
  const x = $derived(scaleLinear([0, end ?? 1], [60, width - 20]));
  const y = $derived(scaleLinear([0, 1], [height - 38, 8]));
  const path = $derived(
    line(
      ([along]) => x(along),
      ([, share]) => y(share),
    ),
  );
  const percent = (share: number) => `${Math.round(100 * share)}%`;
</script>

<div bind:clientWidth={width}>
  <svg class="plot" {width} {height} role="img" aria-label="{up} against {across}">
    {#each [0, 0.25, 0.5, 0.75, 1] as share (share)}
      <line x1={x.range()[0]} x2={x.range()[1]} y1={y(share)} y2={y(share)} />
      <text x={x(0) - 8} y={y(share) + 4} text-anchor="end">{percent(share)}</text>
    {/each}
    {#each x.ticks(5).filter((tick) => !end || Number.isInteger(tick)) as tick (tick)}
      <text x={x(tick)} y={y(0) + 17} text-anchor="middle">{end ? number(tick) : percent(tick)}</text>
    {/each}
    <text x={(x.range()[0] + x.range()[1]) / 2} y={height - 3} text-anchor="middle">{across}</text>
    <text transform="translate(11 {y(0.5)}) rotate(-90)" text-anchor="middle">{up}</text>
    {#each curves as { colour, points }, index (index)}<path d={path(points)} style:stroke={colour} />{/each}
  </svg>
</div>
