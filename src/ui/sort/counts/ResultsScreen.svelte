<script lang="ts">
  import type { ChartName } from '../../../project/sort/counts/charts.ts';
  import type { ResultsView } from '../../../project/sort/counts/selection.ts';
  import Button from '../../components/Button.svelte';
  import { curveColour } from '../../components/curve-colours.ts';
  import DataTable from '../../components/DataTable.svelte';
  import Download from '../../components/Download.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import Lacking from '../../publishing/Lacking.svelte';
  import { amount, interval, QUANTITY_NAMES, sampleTitle } from './amounts.ts';
  import Bars, { barsHeight } from './Bars.svelte';
  import Curves, { CURVES_HEIGHT, hasBands } from './Curves.svelte';
  import Figure from './Figure.svelte';
  import ViewChoices from './ViewChoices.svelte';

  const session = getSession<'sort'>();
  const { commands } = session;
  const CURVES = { profile: 'Depth profile', series: 'Time series', spectrum: 'Size spectrum' } as const;
  const GREYS = ['#8d9a9e', '#c9d1d3'];

  let view = $state<ResultsView>({ isLivingOnly: false, isValidatedOnly: false });
  let asShares = $state(false);
  const importsEnded = $derived(session.overview.importsEnded);
  const charted = new Query(
    () => commands.chartResults({ ...view }),
    () => [session.time, importsEnded],
  );
  const dataOf = (chart: ChartName) => () => commands.exportChart(chart, { ...view });

  /** A taxon has one colour in every chart. */
  function legendOf(names: string[]) {
    const { names: all, coloured } = charted.value!.composition;
    return names.map((name) => {
      const place = all.indexOf(name);
      if (place < 0) return { name, colour: '#0b8a99' };
      return { name, colour: place < coloured ? curveColour(place) : GREYS[Number(name.startsWith('('))] };
    });
  }
</script>

<Panel title="Results" wide>
  <div class="row">
    <Download name="labels.csv" main disabled={session.overview.images === 0} make={() => commands.exportLabels()}>
      Download CSV
    </Download>
    <span class="muted">of every image’s label</span>
    <Button onclick={() => session.go('export', 'counts')}>Counts and formula…</Button>
    <a href="#{session.path('export')}">Other exports</a>
  </div>
  {#if charted.value}
    {const results = $derived(charted.value)}
    {const { quantity, totals, composition, samples, leftOut, unknown } = $derived(results)}
    {const unit = $derived(QUANTITY_NAMES[quantity])}
    {const limits = $derived([
      results.group,
      view.isLivingOnly && 'living only',
      view.isValidatedOnly && 'validated only',
    ])}
    {const scope = $derived([count(samples, 'sample'), ...limits.filter(Boolean)].join(', '))}
    <ViewChoices bind:view {results} />
    {#if leftOut.length + unknown.length > 0}
      <ul aria-label="Left out">
        <Lacking names={leftOut.map(sampleTitle)} noun="sample">
          left out, <a href="#{session.path('export', 'counts')}">without this measure</a>
        </Lacking>
        <Lacking names={unknown} noun="label">
          left out, not <a href="#{session.path('labels')}">known to be living</a>
        </Lacking>
      </ul>
    {/if}
    {#if totals.length === 0}
      <p class="muted">There are no images to show.</p>
    {:else}
      {const legend = $derived(legendOf(composition.names))}
      {const isCut = $derived(composition.rows.length < samples)}
      <Figure
        title="Composition"
        scope={isCut ? `The first ${composition.rows.length} of ${scope}` : scope}
        {legend}
        height={barsHeight(composition.rows.length)}
        data={dataOf('composition')}
      >
        {#snippet children(width)}<Bars rows={composition.rows} {legend} {asShares} {unit} {width} />{/snippet}
      </Figure>
      <label><input type="checkbox" bind:checked={asShares} /> As shares of each sample</label>
      {const isCorrected = $derived(totals[0].corrected !== undefined)}
      {const isMean = $derived(quantity !== 'count')}
      <div class="table">
        <DataTable
          label="Taxa"
          headings={[
            ...['Taxon', 'Images'],
            ...(isMean ? [quantity === 'biovolume' ? 'Mean mm³ per m³' : 'Mean per m³'] : []),
            ...(quantity === 'concentration' ? ['95% counting interval'] : []),
            ...(isCorrected ? ['Corrected by the audit'] : []),
          ]}
          rows={totals.map((total) => ({
            name: total.taxon,
            cells: [
              number(total.count),
              ...(isMean ? [amount(total.value)] : []),
              ...(quantity === 'concentration' ? [interval(total.low, total.high)] : []),
              ...(isCorrected ? [(isMean ? amount : number)(total.corrected!)] : []),
            ],
          }))}
        />
      </div>
      {const drawn = $derived(
        (Object.keys(CURVES) as (keyof typeof CURVES)[]).filter((chart) => results[chart].rows.length > 1),
      )}
      {#if drawn.length > 0}
        <label class="row">
          The curves show
          <select bind:value={() => results.taxon ?? '', (taxon) => (view.taxon = taxon)}>
            <option value="">The commonest taxa</option>
            {#each totals as { taxon } (taxon)}<option>{taxon}</option>{/each}
          </select>
        </label>
      {/if}
      {#each drawn as chart (chart)}
        {const { names, rows } = $derived(results[chart])}
        {const own = $derived(legendOf(names))}
        {const isSpectrum = $derived(chart === 'spectrum')}
        <Figure
          title={CURVES[chart]}
          scope="{isMean || isSpectrum ? 'Means' : 'Sums'}{hasBands(rows)
            ? ' with 95% counting intervals'
            : ''}, from {scope}"
          legend={own}
          height={CURVES_HEIGHT}
          data={dataOf(chart)}
        >
          {#snippet children(width)}
            <Curves {chart} {rows} legend={own} unit={isSpectrum ? 'mm³ per m³, per mm³ of size' : unit} {width} />
          {/snippet}
        </Figure>
      {/each}
      {#if drawn.length < 3}
        <p class="muted">
          A profile needs <a href="#{session.path('samples')}">samples</a> at two depths, and a time series on two dates.
          A size spectrum needs concentrations and sizes.
        </p>
      {/if}
    {/if}
  {/if}
</Panel>

<style>
  .table {
    display: grid;
    max-height: 280px;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
  }
  ul {
    margin: 0;
  }
  ul,
  label,
  p {
    font-size: 0.9rem;
  }
</style>
