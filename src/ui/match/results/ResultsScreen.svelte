<script lang="ts">
  import { sum } from 'd3-array';
  import DataTable from '../../components/DataTable.svelte';
  import Download from '../../components/Download.svelte';
  import Figures from '../../components/Figures.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { number } from '../../core/wording.ts';
  import Cautions from '../exchange/Cautions.svelte';
  import { CensusChoice, leftOutNote } from './census.svelte.ts';
  import CensusFields from './CensusFields.svelte';
  import DiscoveryPlot from './DiscoveryPlot.svelte';
  import Estimate from './Estimate.svelte';

  const session = getSession<'match'>();
  const { commands } = session;
  const SHOWN_ROWS = 50;
  const census = new CensusChoice(session);
  const unsearched = $derived(session.overview.unsearched);
  const summary = new Query(
    () => commands.summariseResults(census.current),
    () => [session.time, unsearched],
  );
</script>

{#if summary.value}
  {const { animals, years, discovery, leftOut, unidentified } = $derived(summary.value)}
  {const mostSeen = $derived(animals.toSorted((a, b) => sum(b.encounters) - sum(a.encounters)).slice(0, SHOWN_ROWS))}
  <Panel title="Results" wide>
    <Figures
      figures={[
        [number(animals.length), 'individuals'],
        [number(animals.filter(({ encounters }) => sum(encounters) > 1).length), 'resighted'],
        [number(discovery.at(-1)?.encounters ?? 0), 'encounters'],
      ]}
    />
    <Cautions />
    <CensusFields {census} summary={summary.value} />
    <p class="muted">{leftOutNote(leftOut)}</p>
    {#if animals.length === 0}
      <p>
        Results count photos that have an individual and a date. Give dates under
        <a href="#{session.path('photos')}">Photos</a>, or go on to the
        <a href="#{session.path('export')}">exports</a>, which need none.
      </p>
    {:else}
      <header class="row">
        <h2 class="grow">Discovery curve</h2>
        <Download name="discovery.csv" make={() => commands.exportDiscovery(census.current)}>
          Download the curve
        </Download>
      </header>
      <DiscoveryPlot curve={discovery} />
      <p class="muted">
        It follows the dashed line while every animal is new, and levels off once most are known. A dot ends each year.
      </p>
      <header><h2>How many there are</h2></header>
      <Estimate {census} {unidentified} />
      <header class="row">
        <h2 class="grow">Encounters by year</h2>
        <Download name="years.csv" make={() => commands.exportYears(census.current)}>Download the table</Download>
      </header>
      <DataTable
        label="Encounters by year"
        headings={['Individual', ...years]}
        rows={mostSeen.map(({ id, name, encounters }) => ({
          name: name ? `${id} · ${name}` : id,
          cells: encounters.map((times) => (times > 0 ? number(times) : '·')),
        }))}
      />
      {#if animals.length > SHOWN_ROWS}
        <p class="muted">These are the {SHOWN_ROWS} seen most often. The download has all {number(animals.length)}.</p>
      {/if}
    {/if}
  </Panel>
{/if}

<style>
  header {
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }
</style>
