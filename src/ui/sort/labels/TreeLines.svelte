<script lang="ts">
  import { scaleLinear } from 'd3-scale';
  import { curveStepBefore, link } from 'd3-shape';
  import type { Placed } from './tree-layout.ts';

  interface Props {
    nodes: Placed[];
    width: number;
    height: number;
    chosen?: Placed;
  }

  let { nodes, width, height, chosen }: Props = $props();
  const x = $derived(scaleLinear([0, 1], [20, width - 14]));
  const lit = $derived(new Set(chosen?.descendants()));
  const elbow = $derived(
    link<{ source: Placed; target: Placed }, Placed>(curveStepBefore)
      .x(({ across }) => x(across))
      .y(({ down }) => down),
  );
</script>

<svg {width} {height} aria-hidden="true">
  {#each nodes as node (node.data.id)}
    {#if node.parent}<path
        d={elbow({ source: node.parent, target: node })}
        class={{ lit: lit.has(node.parent) }}
      />{/if}
    {#if node.data.kind === 'branch'}<path class="leader" d="M{x(node.across)} {node.down}H{width}" />{/if}
  {/each}
  {#each nodes as node (node.data.id)}
    <g
      data-node={node.data.id}
      data-grip
      class={[node.data.kind, { lit: lit.has(node) }]}
      transform="translate({x(node.across)} {node.down})"
    >
      <circle class="reach" r="13" />
      <circle r={node.data.kind === 'fork' ? 4.5 : 7} />
    </g>
  {/each}
</svg>

<style>
  svg {
    position: absolute;
    z-index: 1;
    pointer-events: none;
  }
  path,
  circle {
    fill: none;
    stroke: color-mix(in srgb, var(--muted) 70%, var(--page));
    stroke-width: 1.5;
  }
  .leader {
    stroke-dasharray: 2 4;
  }
  g {
    pointer-events: all;
    cursor: grab;
    touch-action: none;
  }
  circle {
    fill: var(--surface);
  }
  .branch circle {
    fill: var(--text);
  }
  path.lit,
  .lit circle,
  g:hover circle {
    stroke: var(--accent);
    stroke-width: 2.5;
  }
  g circle.reach {
    fill: transparent;
    stroke: none;
  }
</style>
