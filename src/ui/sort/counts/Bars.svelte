<script lang="ts" module>
  const ROW = 20;
  export const barsHeight = (bars: number): number => ROW * bars + 42;
</script>

<script lang="ts">
  import { cumsum, max, sum } from 'd3-array';
  import { scaleLinear } from 'd3-scale';
  import type { ChartRow } from '../../../project/sort/counts/charts.ts';
  import { amount, sampleTitle, tick } from './amounts.ts';

  interface Props {
    rows: ChartRow[];
    legend: { name: string; colour: string }[];
    /** Each bar is then as long as any other. */
    asShares: boolean;
    unit: string;
    width: number;
  }

  let { rows, legend, asShares, unit, width }: Props = $props();
  const LETTER = 6.6;
  const names = $derived(rows.map(({ cells: [sample] }) => sampleTitle(String(sample))));
  const letters = $derived(Math.min(max(names, ({ length }) => length) ?? 0, Math.floor((0.36 * width) / LETTER)));
  const sharedLength = $derived(
    [...(names.at(0) ?? '')].findIndex((letter, at) => names.some((name) => name[at] !== letter)),
  );
  /** Keeps the part in which the names start to differ. */
  function shortened(name: string): string {
    if (name.length <= letters) return name;
    const start = Math.max(0, Math.min(sharedLength - 3, name.length - letters + 1));
    const rest = `${start > 0 ? '…' : ''}${name.slice(start)}`;
    return rest.length > letters ? `${rest.slice(0, letters - 1)}…` : rest;
  }
  const totals = $derived(rows.map(({ amounts }) => sum(amounts, ({ value }) => value)));
  const x = $derived(scaleLinear([0, asShares ? 100 : max(totals) || 1], [LETTER * letters + 12, width - 18]).nice());
  const bottom = $derived(ROW * rows.length);
</script>

{#each x.ticks(width < 500 ? 3 : 6) as value (value)}
  <line x1={x(value)} x2={x(value)} y2={bottom} stroke="currentColor" opacity="0.15" />
  <text x={x(value)} y={bottom + 15} text-anchor="middle">{tick(value)}</text>
{/each}
<text x={(x.range()[0] + x.range()[1]) / 2} y={bottom + 32} text-anchor="middle">{asShares ? `${unit}, %` : unit}</text>
{#each rows as { amounts }, row (row)}
  {const scale = $derived(asShares ? 100 / (totals[row] || 1) : 1)}
  {const ends = $derived(cumsum(amounts, ({ value }) => scale * value))}
  <text x={x(0) - 6} y={ROW * row + 14} text-anchor="end">
    {shortened(names[row])}
  </text>
  {#each amounts as { value }, place (place)}
    {#if value > 0}
      <rect
        x={x(ends[place] - scale * value)}
        y={ROW * row + 2}
        width={x(scale * value) - x(0)}
        height={ROW - 4}
        fill={legend[place].colour}
      >
        <title>{names[row]}, {legend[place].name}: {amount(value)}</title>
      </rect>
    {/if}
  {/each}
{/each}
