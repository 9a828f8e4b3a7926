<script lang="ts" module>
  import type { ChartName, ChartRow } from '../../../project/sort/counts/charts.ts';

  export const CURVES_HEIGHT = 300;
  /** The bands of more curves than this run together. */
  const MOST_BANDS = 2;
  export const hasBands = (rows: ChartRow[]): boolean =>
    rows[0].amounts.length <= MOST_BANDS && rows[0].amounts[0].high > 0;
</script>

<script lang="ts">
  import { extent, max } from 'd3-array';
  import { scaleLinear, scaleLog, scaleUtc } from 'd3-scale';
  import { line } from 'd3-shape';
  import { amount, tick } from './amounts.ts';

  interface Props {
    /** A profile runs down the page, and a spectrum has logarithmic axes. */
    chart: Exclude<ChartName, 'composition'>;
    rows: ChartRow[];
    legend: { name: string; colour: string }[];
    unit: string;
    width: number;
  }

  let { chart, rows, legend, unit, width }: Props = $props();
  /** With more points than this, dots would hide the curves. */
  const MOST_MARKED = 400;
  const [LEFT, TOP, BOTTOM] = [64, 8, CURVES_HEIGHT - 42];
  const ALONG = { profile: 'Depth, m', series: 'Date', spectrum: 'Equivalent spherical diameter, mm' };

  function positionOf({ cells: [first, second] }: ChartRow): number {
    if (chart === 'series') return Date.parse(String(first));
    return chart === 'profile' ? (Number(first) + Number(second)) / 2 : Number(first);
  }

  const isDown = $derived(chart === 'profile');
  const isMarked = $derived(rows.length * legend.length <= MOST_MARKED);
  const curves = $derived(
    legend.map((_, place) =>
      rows
        .map((row) => ({ at: positionOf(row), ...row.amounts[place] }))
        .filter(({ value }) => chart !== 'spectrum' || value > 0),
    ),
  );
  const positions = $derived(extent(curves.flat(), ({ at }) => at) as [number, number]);
  const along = $derived.by(() => {
    if (isDown) return scaleLinear([0, max(rows, ({ cells }) => Number(cells[1]))!], [TOP, BOTTOM]).nice();
    if (chart === 'series') return scaleUtc(positions, [LEFT + 12, width - 40]);
    return scaleLog(positions, [LEFT, width - 20]).nice();
  });
  const size = $derived.by(() => {
    const range = isDown ? [LEFT, width - 20] : [BOTTOM, TOP];
    if (chart === 'spectrum')
      return scaleLog(extent(curves.flat(), ({ value }) => value) as [number, number], range).nice();
    return scaleLinear(
      [0, max(curves.flat(), ({ value, high }) => (hasBands(rows) ? high : value)) || 1],
      range,
    ).nice();
  });
  const pointOf = (at: number, value: number): [number, number] =>
    isDown ? [size(value), along(at)] : [along(at), size(value)];
  const bandOf = (points: (typeof curves)[number]) =>
    line()([
      ...points.map(({ at, low }) => pointOf(at, low)),
      ...points.toReversed().map(({ at, high }) => pointOf(at, high)),
    ]);

  const isPower = (value: number) => Math.abs(Math.log10(value) - Math.round(Math.log10(value))) < 1e-9;
  const isDay = (time: number) => time % 86_400_000 === 0;
  function ticksOf(scale: typeof along, most: number) {
    const isDates = chart === 'series' && scale === along;
    const values = scale
      .ticks(most)
      .map(Number)
      .filter((value) => (isDates ? isDay(value) : chart !== 'spectrum' || isPower(value)));
    const textOf = (value: number) =>
      isDates ? new Date(value).toISOString().slice(0, 10) : isDown && scale === along ? String(value) : tick(value);
    return values.map((value) => ({ place: scale(value), text: textOf(value) }));
  }
  const across = $derived(ticksOf(isDown ? size : along, Math.max(2, Math.floor(width / 140))));
  const down = $derived(ticksOf(isDown ? along : size, 6));
</script>

{#each across as { place, text } (place)}
  <line x1={place} x2={place} y1={TOP} y2={BOTTOM} stroke="currentColor" opacity="0.15" />
  <text x={place} y={BOTTOM + 16} text-anchor="middle">{text}</text>
{/each}
{#each down as { place, text } (place)}
  <line x1={LEFT} x2={width - 20} y1={place} y2={place} stroke="currentColor" opacity="0.15" />
  <text x={LEFT - 8} y={place + 4} text-anchor="end">{text}</text>
{/each}
<text x={(LEFT + width - 20) / 2} y={BOTTOM + 34} text-anchor="middle">{isDown ? unit : ALONG[chart]}</text>
<text transform="translate(11 {(TOP + BOTTOM) / 2}) rotate(-90)" text-anchor="middle">
  {isDown ? ALONG[chart] : unit}
</text>
{#each curves as points, place (place)}
  {#if hasBands(rows)}<path d={bandOf(points)} fill={legend[place].colour} opacity="0.18" />{/if}
{/each}
{#each curves as points, place (place)}
  {const { name, colour } = $derived(legend[place])}
  <path d={line()(points.map(({ at, value }) => pointOf(at, value)))} fill="none" stroke={colour} stroke-width="2" />
  {#each isMarked ? points : [] as { at, value }, number (number)}
    {const [cx, cy] = $derived(pointOf(at, value))}
    <circle {cx} {cy} r="3" fill={colour}><title>{name}: {amount(value)}</title></circle>
  {/each}
{/each}
