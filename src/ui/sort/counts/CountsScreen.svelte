<script lang="ts">
  import type { Quantity, Stratum } from '../../../sorting/counts/tallies.ts';
  import DataTable from '../../components/DataTable.svelte';
  import Download from '../../components/Download.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { number, percent } from '../../core/wording.ts';
  import { amount, interval, QUANTITY_NAMES, sampleTitle } from './amounts.ts';
  import CountChoices from './CountChoices.svelte';
  import Working from './Working.svelte';

  const session = getSession<'sort'>();
  const { commands } = session;
  const SHOWN_NOTES = 10;

  const stamp = $derived(JSON.stringify(session.overview.settings.countColumns));
  const importsEnded = $derived(session.overview.importsEnded);
  const chosen = new Query(commands.countColumns, () => [stamp, importsEnded]);
  const preview = new Query(commands.previewCounts, () => [stamp, session.time, importsEnded]);
  let wide = $state<Quantity>('count');

  function titleOf({ sample, isBin, minDepth, maxDepth }: Stratum): string {
    if (!isBin) return sampleTitle(sample);
    return `${sampleTitle(sample)}, ${minDepth === undefined ? 'other depths' : `${minDepth}–${maxDepth} m`}`;
  }
</script>

<Panel title="Counts by sample" wide>
  {#if preview.value && chosen.value}
    {const { rows, total, notes, examples, hasBins } = $derived(preview.value)}
    {const isCorrected = $derived(rows.some(({ corrected }) => corrected))}
    {#each examples as example (example.instrument)}<Working {example} />{/each}
    <details>
      <summary>Change the formula</summary>
      <CountChoices columns={chosen.value} {hasBins} />
    </details>
    {#if notes.length > 0}
      <ul aria-label="Notes on the samples">
        {#each notes.slice(0, SHOWN_NOTES) as note (note)}<li>{note}</li>{/each}
        {#if notes.length > SHOWN_NOTES}<li>And {number(notes.length - SHOWN_NOTES)} more.</li>{/if}
      </ul>
    {/if}
    <div class="table">
      <DataTable
        label="Counts"
        headings={[
          'Sample',
          'Label',
          'Count',
          ...(isCorrected ? ['Corrected'] : []),
          'Unseen',
          'Per m³',
          '95% interval',
          'mm³ per m³',
        ]}
        rows={rows.map((row) => ({
          name: titleOf(row.stratum),
          cells: [
            row.label,
            number(row.count),
            ...(row.corrected ? [number(row.corrected.count)] : []),
            row.count ? percent(row.unseen, row.count) : '',
            amount(row.concentration),
            interval(row.low, row.high),
            amount(row.biovolume),
          ],
        }))}
      />
    </div>
    {#if total > rows.length}<p class="muted">The first {rows.length} of {number(total)} rows.</p>{/if}
  {/if}
  <div class="row">
    <Download name="counts.csv" main make={commands.exportCounts}>Download the counts</Download>
    <a href="#{session.path('samples')}">Edit the samples</a>
    <a href="#{session.path('export')}">Other exports</a>
  </div>
  <div class="row">
    <Download name="wide counts.csv" make={() => commands.exportWideCounts(wide)}>Download the wide form</Download>
    <label class="row muted">
      with a column for each label, of
      <select bind:value={wide}>
        {#each Object.entries(QUANTITY_NAMES) as [value, name] (value)}<option {value}>{name}</option>{/each}
      </select>
    </label>
  </div>
</Panel>

<style>
  .table {
    display: grid;
    max-height: 260px;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
  }
  ul {
    margin: 0;
    font-size: 0.9rem;
    overflow-wrap: anywhere;
  }
</style>
